package record

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// Recording is a file that has been read. Nothing in it is trusted.
type Recording struct {
	Walk
	SignedIn  bool // a conversation had credentials
	own       *ownLog
	documents map[source.Key]*entry
	turns     map[turnKey][]*turn
	inboxes   map[string]string // the stream that each address for messages belongs to
}

var errTooLarge = errors.New("a recording may have " + text.Size(limits.RecordingBytes) + " at most")

// StartBytes is how much of a file Resembles needs.
const StartBytes = 512

var opening = regexp.MustCompile(`^\s*\{\s*"log"\s*:\s*\{`)

// Resembles reports whether a file starts as a HAR file does.
func Resembles(start []byte) bool {
	decoded, _ := jsondoc.Decode(start)
	return opening.Match(decoded)
}

// isOwn reports whether a file is a recording that this release would have written.
func isOwn(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = Read(file)
	return err == nil
}

// Read reads a recording. Its error is a clause about the file.
func Read(from io.Reader) (*Recording, error) {
	if file, is := from.(*os.File); is {
		if info, err := file.Stat(); err == nil && info.Size() > limits.RecordingBytes {
			return nil, errTooLarge
		}
	}
	raw, err := io.ReadAll(io.LimitReader(from, limits.RecordingBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(raw) > limits.RecordingBytes:
		return nil, errTooLarge
	}
	raw, _ = jsondoc.Decode(raw)
	var file struct {
		Log struct {
			Creator creator `json:"creator"`
			Own     *ownLog `json:"_cardwalk"`
			Entries entries `json:"entries"`
		} `json:"log"`
	}
	err = json.Unmarshal(raw, &file, jsontext.AllowInvalidUTF8(true))
	if err != nil || file.Log.Own == nil || file.Log.Own.Version != version {
		return nil, cmp.Or(whyUnfit(raw), fmt.Errorf("it is a damaged recording: %w", plainError(err)))
	}
	return index(file.Log.Own, file.Log.Entries)
}

// entries refuses to grow past the limit, since an empty one costs far more than its three bytes.
type entries []*entry

func (all *entries) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if token, err := d.ReadToken(); err != nil || token.Kind() != '[' {
		return cmp.Or(err, errors.New("its entries are no list"))
	}
	for d.PeekKind() != ']' {
		if len(*all) == limits.RecordedRequests {
			return errors.New("it has more than " + text.Count(limits.RecordedRequests, "request"))
		}
		e := &entry{}
		if err := json.UnmarshalDecode(d, e); err != nil {
			return err
		}
		*all = append(*all, e)
	}
	_, err := d.ReadToken()
	return err
}

// whyUnfit says why a file is not for this release to read, or returns nil.
func whyUnfit(raw []byte) error {
	var file struct {
		Log *struct {
			Creator creator `json:"creator"`
			Own     *struct {
				Version int `json:"version"`
			} `json:"_cardwalk"`
		} `json:"log"`
	}
	switch err := json.Unmarshal(raw, &file, jsontext.AllowInvalidUTF8(true)); {
	case err != nil:
		return nil //nolint:nilerr // it is damaged, which the caller says
	case file.Log == nil:
		return errors.New("it is no HAR file; `cardwalk check TARGET --record FILE` makes one")
	case file.Log.Own == nil:
		return fmt.Errorf("it was made by %s, and lacks what a replay needs; "+
			"`cardwalk check TARGET --record FILE` makes one that has it",
			text.Quote(cmp.Or(file.Log.Creator.Name, "another program")))
	case file.Log.Own.Version != version:
		return fmt.Errorf("it is a recording of version %d, and this cardwalk reads version %d; use a newer one",
			file.Log.Own.Version, version)
	}
	return nil
}

// plainError says where a file went wrong, without the names of types.
func plainError(err error) error {
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		return cmp.Or(e.Err, fmt.Errorf("%s has the wrong type", cmp.Or(string(e.JSONPointer), "its top")))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it breaks off")
	}
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("it is not JSON from byte %d", e.ByteOffset)
	}
	return cmp.Or(err, errors.New("it has no version"))
}

func index(own *ownLog, all []*entry) (*Recording, error) {
	rec := &Recording{
		Walk: own.Walk, own: own, documents: map[source.Key]*entry{}, turns: map[turnKey][]*turn{},
		inboxes: map[string]string{},
	}
	if !rec.namesTarget() || rec.Started.IsZero() {
		return nil, errors.New("it is a damaged recording: it does not say what was walked, and when")
	}
	var talk []*entry
	for i, e := range all {
		if c := e.Response.Content; c.Encoding != "" {
			if _, err := base64.StdEncoding.DecodeString(c.Text); err != nil || c.Encoding != "base64" {
				return nil, fmt.Errorf("it is a damaged recording: the body of request %d is not base64", i+1)
			}
		}
		if e.Response.Status < 100 && e.Own.Failure == nil {
			return nil, fmt.Errorf("it is a damaged recording: request %d has no answer", i+1)
		}
		if e.Own.Purpose == document {
			key := source.Key{URL: e.Request.URL, Unguarded: e.Own.MayBePrivate, Credentials: e.Own.MayHaveHeaders}
			rec.documents[key] = e
		} else {
			talk = append(talk, e)
			rec.SignedIn = rec.SignedIn || e.Own.Credentials
		}
	}
	rec.indexTurns(talk)
	return rec, nil
}

func (w Walk) namesTarget() bool {
	switch w.Form {
	case Forms[model.Remote], Forms[model.DevServer]:
		return address.Origin(w.URL) != "" && !folder.Holds(w.URL) && w.Path == ""
	case Forms[model.Folder], Forms[model.File]:
		return folder.Holds(w.URL) && w.Path != "" && (w.WebRoot != "" || w.Form == Forms[model.File])
	}
	return false
}

// Folder returns the answers to the searches of the folder that was walked.
func (rec *Recording) Folder() *folder.Memory {
	m := &folder.Memory{Replays: true}
	m.WebRoots, m.Moved = rec.own.Folder.WebRoots, maps.Clone(rec.own.Folder.Moved)
	for _, s := range rec.own.Folder.Strays {
		if kind := s.Type.Kind(); kind.IsCore() || kind == doc.KindSkill {
			m.Strays = append(m.Strays, model.Stray{
				Path: s.Path, URLPath: s.URLPath, Kind: kind, Name: s.Name, Sum: s.Sum,
			})
		}
	}
	return m
}

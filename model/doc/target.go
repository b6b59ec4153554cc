package doc

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

// readTarget reads the document that the entry stands for: its url, or else its data.
func (e *Entry) readTarget(s shape, v jsondoc.Value, room *room) {
	link, data := v.Get("url"), v.First("data", "inline")
	if data.Name() == "inline" {
		e.add(rules.OutdatedSpelling.On(data, "inline is outdated").Breaking(s.readers&^first).
			Sayf(`"inline" has been renamed to "data".`).Rename("inline", "data"))
	}
	if link.Exists() && data.Exists() {
		s.report(rules.URLOrData.At(e.At, "url and data").Of("both").
			Sayf(`The entry has both "url" and "data"; cardwalk follows the URL.`).Fixf("Keep one of them."))
	}
	if link.Is(aString) {
		e.readURL(link)
	} else if data.Exists() {
		e.readData(data, room)
	}
}

func (e *Entry) readData(data jsondoc.Value, room *room) {
	if isCatalog(data) {
		e.extras.Edit().inline = readCatalogWithin(data, room)
		e.Inline().Format = JSON
		e.Inline().bounded()
	} else {
		reading := e.Type.Reading()
		e.extras.Edit().inline = readValue(data, func(k Kind) bool { return k == reading }).As(reading)
	}
	if data.Is(aString) {
		e.readInlineText(data)
	} else if e.Inline().Kind == KindEndpoint { // nothing has answered
		e.extras.Edit().inline = resembling("a JSON-RPC message", JSON)
	}
	if e.Inline().readings() != nil { // no other entry can declare it as something else
		e.Inline().extras.Edit().readings = nil
	}
	declared := e.Type.Kind()
	if !data.Is(anObject) {
		fault := rules.WrongValue.On(data, "data is no object").As(rules.Silent).Breaking(ard).
			Sayf(`ARD requires "data" to be an object, and it is %s.`, data.Kind()).
			Fixf(`Publish it as a file and link it with "url".`)
		if !declared.IsCore() { // else the mismatch is the finding
			fault.ARD = rules.Error
		}
		e.add(fault)
	}
	if declared == KindCatalog && e.Inline().Catalog == nil {
		e.add(rules.NotACatalog.On(data, "").As(rules.Silent).Breaking(both).
			Sayf(`The inline catalog has no "entries" array.`))
	}
	if hashes := e.Hashes(); hashes != 0 {
		if canonical, err := data.Canonical(nil); err == nil {
			e.extras.Edit().inlineSums = trust.Sum(canonical, hashes)
		}
	}
}

// readInlineText reads data that is a whole text in one string, where no place inside it can be pointed at.
func (e *Entry) readInlineText(data jsondoc.Value) {
	written := bytes.TrimSpace([]byte(data.Text()))
	if jsonStart.Match(written) {
		advice := rules.Fault{At: data.Place()}.Write(string(written)).
			Worded(`Put the JSON itself into "data", without the quotes around it and the backslashes in it.`).Safely()
		if _, syntax := jsondoc.Parse(written); syntax != nil {
			advice = advice.ByHand()
		}
		e.extras.Edit().misplaced = &advice
		return
	}
	if address.IsWeb(string(written)) && !bytes.ContainsAny(written, " \n") {
		e.extras.Edit().misplaced = new(rules.Fault{At: data.Place()}.Rename(data.Name(), "url").SafeIf(false))
		return
	}
	inside, _ := Read(written, true)
	if inside.Format == JSON {
		return
	}
	e.extras.Edit().inline = inside.As(e.Type.Kind())
	e.Inline().extras.Edit().syntax = nil
	for i := range e.Inline().Faults {
		e.Inline().Faults[i].At, e.Inline().Faults[i].Fix = data.Place(), nil
	}
}

func (e *Entry) readURL(link jsondoc.Value) {
	e.URL = strings.TrimSpace(link.Text())
	if address.IsPlain(e.URL) && e.Type.Kind() != KindRegistry {
		return
	}
	u, err := address.Parse(e.URL)
	if e.URL == "" {
		err = errors.New("it is empty")
	}
	if err == nil {
		_, fragment, found := strings.Cut(e.URL, "#")
		e.URL, e.Relative = u.String(), !u.IsAbs()
		if found && e.Relative {
			e.URL += "#" + fragment // for the hint that makes it absolute
		}
		base, routed := strings.CutSuffix(strings.TrimRight(e.URL, "/"), "/search")
		if routed && !e.Referral && e.Type.Kind() == KindRegistry {
			e.add(rules.WrongValue.On(link, "names the search route").As(rules.Warning).
				Sayf("A registry's URL is its base, so clients will ask %s/search/search.", base).
				Write(jsondoc.Quote(base)))
		}
		return
	}
	e.Unusable = true
	fault := rules.WrongValue.At(link.Place(), "unusable url").
		Sayf("The URL %s cannot be fetched: %v.", text.Quote(e.URL), err)
	var scheme address.SchemeError
	if errors.As(err, &scheme) && !e.Type.Kind().IsCore() && !isMistakenScheme(scheme.Scheme) {
		e.add(fault.As(rules.Note).Sayf("The URL has the scheme %s:, which cardwalk does not follow.", scheme.Scheme))
		return
	}
	e.add(fault.Breaking(both).Fixf("Give the document's full https:// URL."))
}

// isMistakenScheme reports whether no client could mean to fetch from a scheme:
// it is local, a typo of https, or a host with a port.
func isMistakenScheme(scheme string) bool {
	_, typo := text.Nearest(scheme, []string{"https", "http"}, 1)
	return typo || len(scheme) == 1 || strings.Contains(scheme, ".") ||
		slices.Contains([]string{"file", "javascript", "localhost"}, scheme)
}

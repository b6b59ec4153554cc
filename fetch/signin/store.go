package signin

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

	"github.com/cardwalk/cardwalk/fetch/disk"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// Grant is one sign-in, as it is stored.
type Grant struct {
	Endpoint string `json:"endpoint"`      // the only URL to which its token goes
	Site     string `json:"site,omitzero"` // the target from which the user signed in
	Resource string `json:"resource"`
	Issuer   string `json:"issuer"`

	TokenEndpoint      string `json:"tokenEndpoint"`
	RevocationEndpoint string `json:"revocationEndpoint,omitzero"`
	Private            bool   `json:"private,omitzero"` // those are on a private address
	ClientID           string `json:"clientId"`
	ClientSecret       string `json:"clientSecret,omitzero"`
	AuthMethod         string `json:"authMethod,omitzero"`

	AccessToken  string    `json:"accessToken"`
	RefreshToken string    `json:"refreshToken,omitzero"`
	Renew        time.Time `json:"renew,omitzero"` // a little before the access token lapses

	Unrevoked string `json:"-"` // why the issuer has not ended one that was forgotten
}

func (g *Grant) isDue() bool { return !g.Renew.IsZero() && time.Now().After(g.Renew) }

const storeVersion = 1

type storeFile struct {
	Version int     `json:"version"`
	Grants  []Grant `json:"signIns"`
}

// Store keeps sign-ins in a file, or without a path in memory. A nil Store has none, and takes none.
type Store struct {
	Path string

	turn   sync.Mutex // for a change, within this process
	memory atomic.Pointer[[]Grant]
}

// UserStore returns the user's own store, or nil if the system names no folder for it.
func UserStore() *Store {
	folder, err := os.UserConfigDir()
	if err != nil {
		return nil
	}
	return &Store{Path: filepath.Join(folder, "cardwalk", "sign-ins.json")}
}

// All returns the sign-ins. It needs no lock, since the file is only ever replaced whole.
func (s *Store) All() ([]Grant, error) {
	if s == nil {
		return nil, nil
	}
	if s.Path == "" {
		return slices.Clone(*cmp.Or(s.memory.Load(), new([]Grant))), nil
	}
	raw, err := os.ReadFile(s.Path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(raw)) == 0 {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	raw, _ = jsondoc.Decode(raw)
	if version, _ := strconv.Atoi(doc.ParseRaw(raw).Get("version").Scalar()); version > storeVersion {
		return nil, fmt.Errorf("%s is of version %d, which takes a later cardwalk", s.Path, version)
	}
	var file storeFile
	if json.Unmarshal(raw, &file) != nil || file.Version != storeVersion { // the error might quote a token
		return nil, fmt.Errorf("%s is damaged; move it away, and sign in again", s.Path)
	}
	return file.Grants, nil
}

var errNoStore = errors.New("there is no folder to keep a sign-in in; set $XDG_CONFIG_HOME or $HOME")

// change lets edit change the sign-ins while no other cardwalk can. A file that cannot be read is left alone.
func (s *Store) change(ctx context.Context, edit func([]Grant) ([]Grant, error)) error {
	if s == nil {
		return errNoStore
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.Path != "" {
		if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
			return err
		}
		const retry = 10 * time.Millisecond
		lock := flock.New(s.Path + ".lock")
		if _, err := lock.TryLockContext(ctx, retry); err != nil {
			return fmt.Errorf("%s could not be locked: %w", s.Path, err)
		}
		defer lock.Close()
	}
	grants, err := s.All()
	if err == nil {
		grants, err = edit(grants)
	}
	if err != nil {
		return err
	}
	if s.Path == "" {
		s.memory.Store(&grants)
		return nil
	}
	raw, err := json.Marshal(storeFile{storeVersion, grants}, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return disk.Write(s.Path, append(raw, '\n'), disk.Terms{Replace: true, Private: true})
}

func indexOf(grants []Grant, endpoint string) int {
	return slices.IndexFunc(grants, func(g Grant) bool { return g.Endpoint == endpoint })
}

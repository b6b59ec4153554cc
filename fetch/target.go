package fetch

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/record"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/secret"
)

// Target is what a person named: a site, a development server, a folder, a file or a text.
type Target struct {
	Given string // less any password
	Form  model.Form
	URL   string
	Path  string // of a folder or file
	File  string // as given, if the target is a recording; the others are then those of what was recorded

	webRoot string        // the folder that links are read from
	server  string        // or the development server
	standIn bool          // it answers for a public origin
	data    []byte        // a text that has no file, or none that can be read twice
	user    *url.Userinfo // from the URL
	exact   string        // the URL with its secrets
	secrets []string
	expect  doc.Kind
	problem error // why it cannot be checked

	recording *record.Recording
}

var (
	userinfo     = regexp.MustCompile(`^([a-zA-Z]+://)?[^/?#]*@`)
	fileLike     = regexp.MustCompile(`(?i)^[./~\\]|^[a-z]:\\|^[^/]*\.(json|ya?ml|txt|har)$`)
	hostSpelling = regexp.MustCompile(`^[a-z0-9._:%-]+$`)
)

// ParseTarget reads a target as people type it. A bad one still makes a Target, whose report says what is wrong.
func ParseTarget(given string) Target {
	name := strings.TrimSpace(given)
	if info, err := os.Stat(name); err == nil && !address.IsWeb(name) {
		return localTarget(given, name, info)
	}
	first, _, hasSlash := strings.Cut(name, "/")
	if info, err := os.Stat(first); fileLike.MatchString(name) || hasSlash && err == nil && info.IsDir() {
		return Target{
			Given: given, Form: model.File, Path: name, URL: folder.URL(filepath.Base(name)),
			webRoot: filepath.Dir(name),
		}
	}
	return ParseSite(given)
}

// ParseSite reads a target that is a domain or a URL, and never a local file.
func ParseSite(given string) Target {
	name := strings.TrimSpace(given)
	t := Target{Given: strings.Replace(given, name, userinfo.ReplaceAllString(name, "$1"), 1)}
	shown, secrets := secret.InQuery(t.Given)
	if !strings.Contains(name, "://") {
		bare, _ := address.Resolve("", "https://"+name)
		if address.ScopeOfURL(bare) == address.Loopback {
			name = "http://" + name
		} else {
			name = "https://" + name
		}
	}
	u, err := address.Parse(name)
	if err == nil && !hostSpelling.MatchString(u.Hostname()) {
		err = errors.New("that is no host name")
	}
	if err != nil {
		if at := strings.LastIndexByte(given, '@'); at >= 0 {
			t.Given = given[at+1:]
		}
		t.Given, _ = secret.InQuery(t.Given)
		t.Form, t.Path, t.URL = model.File, strings.TrimSpace(t.Given), folder.Base
		t.problem = errors.New("it is not a domain, URL, file or folder")
		if t.Given == given {
			t.problem = fmt.Errorf("%w (%w)", t.problem, err) // the reason might quote a password
		}
		return t
	}
	t.Given, t.exact, t.secrets = shown, u.String(), secrets
	t.URL, _ = secret.InQuery(t.exact)
	if address.ScopeOfURL(t.URL) == address.Loopback {
		t.Form, t.standIn = model.DevServer, true
	}
	if typed, err := url.Parse(name); err == nil {
		t.user = typed.User
	}
	return t
}

func localTarget(given, name string, info os.FileInfo) Target {
	t := Target{Given: given, Form: model.Folder, Path: filepath.Clean(name), URL: folder.Base, standIn: true}
	absolute, _ := filepath.Abs(name)
	parts := strings.Split(filepath.ToSlash(absolute), "/")
	below := 0 // how many steps the web root lies above the target
	if i := slices.Index(parts[max(0, len(parts)-4):], ".well-known"); i >= 0 {
		below = min(len(parts), 4) - i
	}
	if !info.IsDir() {
		t.Form, t.standIn = model.File, below > 0
		below = max(below, 1)
		t.URL = folder.URL(path.Join(parts[len(parts)-below:]...))
	}
	t.webRoot = filepath.Join(t.Path, strings.Repeat("../", below))
	if info.IsDir() {
		return t
	}
	file, err := os.Open(name)
	if err != nil {
		return t // its walk says why
	}
	defer file.Close()
	if !info.Mode().IsRegular() { // a pipe
		return PipedTarget(given, file)
	}
	start := make([]byte, record.StartBytes)
	if n, _ := file.ReadAt(start, 0); record.Resembles(start[:n]) || strings.EqualFold(filepath.Ext(name), ".har") {
		return readRecording(given, t.Path, file)
	}
	return t
}

// PipedTarget is TextTarget for what may be a recording too.
func PipedTarget(given string, pipe io.Reader) Target {
	buffered := bufio.NewReader(pipe)
	if start, _ := buffered.Peek(record.StartBytes); record.Resembles(start) {
		return readRecording(given, given, buffered)
	}
	return TextTarget(given, buffered)
}

// TextTarget reads a catalog or a card that has no place of its own. Its findings name it as given.
func TextTarget(given string, text io.Reader) Target {
	t := Target{Given: given, Form: model.File, Path: given, URL: folder.Base + "-"}
	if strings.TrimSpace(given) == "-" {
		t.Path = model.StandardInput
	}
	t.data, t.problem = io.ReadAll(io.LimitReader(text, limits.CatalogBytes+1))
	return t
}

// Expecting says what a text that resembles nothing is meant to be.
func (t Target) Expecting(kind doc.Kind) Target {
	t.expect = kind
	return t
}

// In makes a text a draft for a folder or development server, which then answers for its links.
func (t Target) In(site Target) Target {
	t.webRoot = site.webRoot
	if site.Form == model.DevServer {
		t.server = site.Prefix()
	}
	return t
}

// IsOnDisk reports whether the target is a file or a folder that can be written to.
func (t Target) IsOnDisk() bool { return t.Path != "" && t.data == nil && t.recording == nil }

// Origin returns the origin that was typed, or "" for a local file.
func (t Target) Origin() string {
	if t.Path != "" {
		return ""
	}
	return address.Origin(t.URL)
}

// Prefix returns the folder below which the target's own well-known paths would be, ending in "/".
func (t Target) Prefix() string {
	dir := address.Path(t.URL)
	if before, _, found := strings.Cut(dir+"/", "/.well-known/"); found {
		dir = before
	} else if slices.Contains([]string{".html", ".htm", ".json", ".txt", ".md", ".xml", ".php"}, path.Ext(dir)) {
		dir = path.Dir(dir)
	}
	return folderURL(t.URL, dir)
}

func folderURL(origin, dir string) string {
	return address.Origin(origin) + strings.TrimSuffix(dir, "/") + "/"
}

// ParseOrigin reads the public origin, with a path if need be, that a local target stands in for.
func ParseOrigin(typed string) (string, error) {
	t := ParseSite(typed)
	if t.problem != nil {
		return "", fmt.Errorf("%q is not an origin such as https://example.com", t.Given)
	}
	return folderURL(t.URL, address.Path(t.URL)), nil
}

// ParseRemap reads PUBLIC=LOCAL. Either side may leave out its scheme, as a target may.
func ParseRemap(typed string) (web.Remap, error) {
	public, local, found := strings.Cut(typed, "=")
	from, to := ParseSite(public), ParseSite(local)
	switch {
	case !found || from.problem != nil || to.problem != nil:
		return web.Remap{}, errors.New("it must be two URLs, as in https://api.example.com=http://localhost:3000")
	case from.user != nil || to.user != nil || strings.ContainsAny(typed, "?#"):
		return web.Remap{}, errors.New("a prefix can have no password, query or fragment")
	}
	return web.Remap{Public: from.URL, Local: to.URL}, nil
}

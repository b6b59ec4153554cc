package doc

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unique"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Entry is one item of a catalog.
type Entry struct {
	Identifier, Name, Description, Version string
	Type                                   MediaType
	Tags, Capabilities, Queries            []string
	Facts                                  []Fact

	URL        string // in one spelling if absolute; else as written
	Relative   bool
	Unusable   bool // URL is nothing that could be fetched
	Referral   bool // URL is a registry's whole search endpoint
	Inline     *Content
	InlineSums trust.Sums
	Digest     trust.Digest
	Manifests  []Manifest

	Faults []rules.Fault
	At     jsondoc.Place
	End    int

	members [len(placedMembers)]struct{ offset, line, column int32 } // a catalog may have 100,000 entries
	oldType bool
}

// The members that findings about an entry's link can point at.
var placedMembers = [...]string{"identifier", "type", "url", "version", "digest"}

// Place returns where a member stands, or the entry's own place if it lacks it.
func (e *Entry) Place(member string) jsondoc.Place {
	at := e.members[slices.Index(placedMembers[:], member)]
	if at.line == 0 {
		return e.At
	}
	if member == "type" && e.oldType {
		member = "mediaType"
	}
	return jsondoc.Place{Pointer: e.At.Pointer + "/" + member, Position: jsondoc.Position{Offset: int(at.offset), Line: int(at.line), Column: int(at.column)}}
}

// Key is what the entry is known by from one walk to the next.
func (e *Entry) Key() string {
	if rest, old := strings.CutPrefix(e.Identifier, "urn:ai:"); old {
		return "urn:air:" + rest
	}
	return cmp.Or(e.Identifier, e.URL, e.Name)
}

// Holds reports whether a place in the entry's document lies in the entry.
func (e *Entry) Holds(at jsondoc.Place) bool {
	return at.Line > 0 && e.At.Offset <= at.Offset && at.Offset < e.End
}

// Publisher returns the domain in a urn:air identifier, or "".
func (e *Entry) Publisher() string {
	publisher, _ := e.urnParts()
	return strings.ToLower(publisher)
}

// ShortName is what to call an entry when neither it nor its card has a name.
func (e *Entry) ShortName() string {
	if _, name := e.urnParts(); name != "" {
		return name
	}
	source := strings.TrimRight(cmp.Or(e.Identifier, e.URL), "/:")
	return cmp.Or(source[strings.LastIndexAny(source, ":/")+1:], "(unnamed entry)")
}

func (e *Entry) urnParts() (publisher, name string) {
	for _, prefix := range []string{"urn:air:", "urn:ai:"} {
		if rest, ok := strings.CutPrefix(e.Identifier, prefix); ok {
			publisher, name, _ = strings.Cut(rest, ":")
		}
	}
	return publisher, name
}

// Hashes returns the algorithms with which the entry's document has to be hashed.
func (e *Entry) Hashes() trust.Algorithms {
	set := e.Digest.Algorithm()
	for _, m := range e.Manifests {
		set |= m.Digest.Algorithm()
	}
	return set
}

func (e *Entry) add(f rules.Fault) { e.Faults = append(e.Faults, f) }

// describeEntry reads what an entry says of itself, and judges nothing.
func describeEntry(v jsondoc.Value) *Entry {
	e := &Entry{At: v.Place(), End: v.End(), oldType: !v.Has("type")}
	for i, name := range placedMembers {
		if name == "type" && e.oldType {
			name = "mediaType"
		}
		if member := v.Get(name); member.Exists() {
			at, m := member.Position(), &e.members[i]
			m.offset, m.line, m.column = int32(at.Offset), int32(at.Line), int32(at.Column)
		}
	}
	e.Identifier, e.Version = v.Get("identifier").Scalar(), v.Get("version").Scalar()
	e.Name, e.Description = v.Get("displayName").Scalar(), v.Get("description").Text()
	e.Type = MediaType(unique.Make(v.First("type", "mediaType").Text()).Value())
	e.Tags, e.Capabilities, e.Queries = v.Get("tags").Strings(), v.Get("capabilities").Strings(), v.Get("representativeQueries").Strings()
	publisher := v.Get("publisher")
	for _, fact := range []Fact{
		{"publisher", cmp.Or(publisher.First("displayName", "identifier").Text(), publisher.Text())},
		{"updated", v.Get("updatedAt").Text()},
	} {
		if fact.Value != "" {
			e.Facts = append(e.Facts, fact)
		}
	}
	e.Facts = append(e.Facts, customData(v)...)
	return e
}

func readEntry(v jsondoc.Value, specVersion string) *Entry {
	e := describeEntry(v)
	check := shape{e.add, rules.EveryReader}
	for _, name := range []string{"identifier", "type", "displayName"} {
		check.typed(v, name, jsondoc.String)
	}
	e.checkIdentifier(v)
	e.checkType(v, specVersion)
	e.checkNameAndQueries(v, specVersion)
	e.checkOptional(v, check.only(rules.AICatalog|rules.ARD))
	e.readTarget(v, check)
	return e
}

func (e *Entry) checkOptional(v jsondoc.Value, check shape) {
	check.typed(v, "description", jsondoc.String)
	check.typed(v, "version", jsondoc.String)
	check.typed(v, "metadata", jsondoc.Object)
	check.list(v, "tags", jsondoc.String)
	check.time(v, "updatedAt")
	e.Manifests = readManifests(check, v, v)

	ard := check.only(rules.ARD)
	ard.list(v, "capabilities", jsondoc.String)
	ard.list(v, "representativeQueries", jsondoc.String)

	aiCatalog := check.only(rules.AICatalog)
	aiCatalog.typed(v, "extensions", jsondoc.Object)
	aiCatalog.require(aiCatalog.typed(v, "publisher", jsondoc.Object), "publisher", "identifier", "displayName")
	e.Digest = aiCatalog.digest(v)
}

// Both grammars that ARD 0.91 has had.
var urnSyntax = regexp.MustCompile(`^urn:air:[a-zA-Z0-9.-]+(:([a-zA-Z0-9._~!$&'()*+,;=@/-]|%[0-9a-fA-F]{2})+)+$`)

func (e *Entry) checkIdentifier(v jsondoc.Value) {
	switch rest, old := strings.CutPrefix(e.Identifier, "urn:ai:"); {
	case len(missing(v, "", "identifier")) > 0:
		e.add(rules.MissingField.At(e.At, "no identifier").Breaking(rules.EveryReader).
			Sayf(`The entry has no "identifier".`).Fixf(`Add one such as "urn:air:YOUR-DOMAIN:NAME".`))
	case old:
		e.add(rules.OutdatedSpelling.At(e.Place("identifier"), "urn:ai: is outdated").Breaking(rules.ARD).
			Sayf(`The prefix "urn:ai:" has been renamed to "urn:air:".`).Fixf("Write %s.", text.Quote("urn:air:"+rest)))
	case v.Get("identifier").Is(jsondoc.String) && !urnSyntax.MatchString(e.Identifier):
		e.add(rules.IdentifierFormat.At(e.Place("identifier"), "identifier is no urn:air").Breaking(rules.ARD).
			Sayf("The identifier %s is not of the form that ARD requires.", text.Quote(e.Identifier)).Fixf(`Write it as "urn:air:YOUR-DOMAIN:NAME", without spaces.`))
	}
}

func (e *Entry) checkType(v jsondoc.Value, specVersion string) {
	if old := v.Get("mediaType"); old.Exists() {
		fault := rules.OutdatedSpelling.At(old.Place(), "mediaType is outdated").Sayf(`"mediaType" has been renamed to "type".`)
		switch {
		case !e.oldType && old.Text() == string(e.Type):
			fault = fault.Fixf(`Remove "mediaType": "type" says the same.`)
		case !e.oldType:
			fault = fault.Fixf(`Remove "mediaType": it disagrees with "type", which is what counts.`)
		case specVersion == newestRevision:
			fault = fault.Breaking(rules.EveryReader).Fixf(`Rename it to "type".`)
		default:
			fault = fault.Breaking(rules.ARD | rules.AgentReady).Fixf(`Rename it to "type".`)
		}
		e.add(fault)
	}
	if e.Type.known() && e.Type.Essence() != typeOldServerCard {
		return
	}
	at, written, meant := e.Place("type"), text.Quote(string(e.Type)), e.Type.Meant()
	unknown := rules.UnknownType.At(at, "unknown type")
	switch {
	case len(missing(v, "", "type", "mediaType")) == 2:
		e.add(rules.MissingField.At(e.At, "no type").Breaking(rules.EveryReader).
			Sayf(`The entry has no "type".`).Fixf(`Add the document's media type, such as "type": %q.`, TypeServerCard))
	case e.Type.Essence() == typeOldServerCard:
		e.add(rules.OutdatedSpelling.At(at, "type is outdated").Sayf("The type %s has been renamed.", written).Fixf("Write %q.", TypeServerCard))
	case e.Type == "":
	case !e.Type.Valid():
		if meant == e.Type.Essence() {
			meant = TypeServerCard
		}
		e.add(unknown.As(rules.Warning).Breaking(rules.ARD).Sayf("The type %s is no media type.", written).Fixf("Write a media type, such as %q.", meant))
	case meant != e.Type.Essence():
		e.add(unknown.As(rules.Warning).Sayf("No reader knows the type %s.", written).Fixf("Did you mean %q?", meant))
	default:
		e.add(unknown.Sayf("The type %s is not one of the common ones; readers that do not know it skip the entry.", written))
	}
}

func (e *Entry) checkNameAndQueries(v jsondoc.Value, specVersion string) {
	if len(missing(v, "", "displayName")) > 0 {
		fault := rules.MissingDisplayName.At(e.At, "no displayName").Breaking(rules.ARD | rules.AgentReady).
			Sayf(`The entry has no "displayName", which ARD requires.`).Fixf(`Add a "displayName" for people to read.`)
		if specVersion == newestRevision {
			fault.Severity = rules.Note
		}
		e.add(fault)
	}
	queries := v.Get("representativeQueries")
	if n := len(e.Queries); (n < 2 || n > 5) && (queries.Is(jsondoc.Array) || !queries.Exists()) {
		at := e.At
		if queries.Exists() {
			at = queries.Place()
		}
		e.add(rules.RepresentativeQueries.At(at, text.Count(n, "query")).
			Sayf("The entry has %s; registries work best with 2 to 5.", text.Count(n, "representative query")).
			Fixf(`Put 2 to 5 questions that it answers in "representativeQueries".`))
	}
}

// readTarget reads the document that the entry stands for: its url, or else its data.
func (e *Entry) readTarget(v jsondoc.Value, check shape) {
	data := v.First("data", "inline")
	if data.Name() == "inline" {
		e.add(rules.OutdatedSpelling.At(data.Place(), "inline is outdated").Breaking(rules.ARD | rules.AgentReady).
			Sayf(`"inline" has been renamed to "data".`).Fixf(`Rename it to "data".`))
	}
	switch fault := rules.URLOrData.At(e.At, "url and data").Breaking(rules.EveryReader); {
	case v.Has("url") && data.Exists():
		e.add(fault.Sayf(`The entry has both "url" and "data"; cardwalk follows the URL.`).Fixf("Keep one of them."))
	case !v.Has("url") && !data.Exists():
		fault.Label = "no url or data"
		e.add(fault.Sayf(`The entry has neither "url" nor "data".`).Fixf(`Link the document with "url", or put it into "data".`))
	}
	if link := check.typed(v, "url", jsondoc.String); link.Exists() {
		e.readURL(link)
	} else if data.Exists() {
		e.readData(data)
	}
}

func (e *Entry) readData(data jsondoc.Value) {
	if e.Inline = ReadValue(data).As(e.Type.Kind()); data.Is(jsondoc.String) {
		if inside, _ := Read([]byte(data.Text()), true); inside.Format != JSON {
			e.Inline, inside.Syntax = inside, nil
		}
	}
	e.Inline.readings = nil // no other entry can declare it as something else
	if !data.Is(jsondoc.Object) && !e.Type.Kind().IsCore() {
		e.add(rules.WrongValue.At(data.Place(), "data is no object").As(rules.Silent).UnderARD(rules.Error).Breaking(rules.ARD).
			Sayf(`ARD requires "data" to be an object, and it is %s.`, data.Kind()).Fixf(`Publish it as a file and link it with "url".`))
	}
	if hashes := e.Hashes(); hashes != 0 {
		if canonical, err := data.Canonical(nil); err == nil {
			e.InlineSums = trust.Sum(canonical, hashes)
		}
	}
}

func (e *Entry) readURL(link jsondoc.Value) {
	e.URL = strings.TrimSpace(link.Text())
	u, err := address.Parse(e.URL)
	if e.URL == "" {
		err = errors.New("it is empty")
	}
	if err == nil {
		e.URL, e.Relative = u.String(), !u.IsAbs()
		return
	}
	e.Unusable = true
	fault := rules.WrongValue.At(link.Place(), "unusable url").Sayf("The URL %s cannot be fetched: %v.", text.Quote(e.URL), err)
	var scheme address.SchemeError
	if errors.As(err, &scheme) && !e.Type.Kind().IsCore() && !isMistakenScheme(scheme.Scheme) {
		e.add(fault.As(rules.Note).Sayf("The URL has the scheme %s:, which cardwalk does not follow.", scheme.Scheme))
		return
	}
	e.add(fault.Breaking(rules.AICatalog | rules.ARD).Fixf("Give the document's full https:// URL."))
}

// isMistakenScheme reports whether no client could mean to fetch from a scheme: it is local, a typo of https, or a host with a port.
func isMistakenScheme(scheme string) bool {
	_, typo := text.Nearest(scheme, []string{"https", "http"}, 1)
	return typo || len(scheme) == 1 || strings.Contains(scheme, ".") || slices.Contains([]string{"file", "javascript", "localhost"}, scheme)
}

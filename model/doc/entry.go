package doc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/sparse"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Entry is one item of a catalog.
type Entry struct {
	Identifier, Name, Description, Version string
	Type                                   MediaType
	Tags                                   []string
	details                                sparse.Part[entryDetails]

	URL    string // in one spelling if absolute; else as written
	extras sparse.Part[entryExtras]

	Faults  []rules.Fault
	At      jsondoc.Place
	members [len(placedMembers)]struct{ offset, line, column int32 } // a catalog may have 100,000 entries

	end int32

	Relative bool
	Unusable bool // URL is nothing that could be fetched
	Referral bool // URL is a registry's whole search endpoint
	oldType  bool
}

// entryDetails is what no check reads, and what one therefore lets go of.
type entryDetails struct {
	capabilities, queries []string
	facts                 []Fact
}

// Capabilities returns what the entry says that its resource can do.
func (e *Entry) Capabilities() []string { return e.details.Get().capabilities }

// Queries returns the entry's representative queries.
func (e *Entry) Queries() []string { return e.details.Get().queries }

// Facts returns the entry's other details.
func (e *Entry) Facts() []Fact { return e.details.Get().facts }

// entryExtras is what few entries have.
type entryExtras struct {
	inline     *Content
	misplaced  *rules.Fault
	inlineSums trust.Sums
	digest     trust.Digest
	digestAt   jsondoc.Place
	manifests  []Manifest
}

// Inline returns the document in "data", or nil.
func (e *Entry) Inline() *Content { return e.extras.Get().inline }

// End returns the offset just past the entry.
func (e *Entry) End() int { return int(e.end) }

// Misplaced returns what to do if "data" is a string that holds a link or JSON, and else nil.
func (e *Entry) Misplaced() *rules.Fault { return e.extras.Get().misplaced }

// InlineSums returns the digests of "data", by the algorithms that the entry's own digests use.
func (e *Entry) InlineSums() trust.Sums { return e.extras.Get().inlineSums }

// Digest returns the one that the entry gives of its document, or "".
func (e *Entry) Digest() trust.Digest { return e.extras.Get().digest }

// DigestAt returns where that stands.
func (e *Entry) DigestAt() jsondoc.Place { return e.extras.Get().digestAt }

// Manifests returns the entry's trust manifests.
func (e *Entry) Manifests() []Manifest { return e.extras.Get().manifests }

// The members that findings about an entry's link can point at.
var placedMembers = [...]string{"identifier", "type", "url", "version"}

// Place returns where a member stands, or the entry's own place if it lacks it.
func (e *Entry) Place(member string) jsondoc.Place {
	at := e.members[slices.Index(placedMembers[:], member)]
	if at.line == 0 {
		return e.At
	}
	if member == "type" && e.oldType {
		member = "mediaType"
	}
	return jsondoc.Place{
		Pointer:  e.At.Pointer + "/" + member,
		Position: jsondoc.Position{Offset: int(at.offset), Line: int(at.line), Column: int(at.column)},
	}
}

// Key is what the entry is known by from one walk to the next.
func (e *Entry) Key() string {
	key := text.Clip(cmp.Or(e.Identifier, e.URL, e.Name), limits.NameBytes)
	if rest, old := strings.CutPrefix(key, "urn:ai:"); old {
		return "urn:air:" + rest
	}
	return key
}

// Holds reports whether a place in the entry's document lies in the entry.
func (e *Entry) Holds(at jsondoc.Place) bool {
	return at.Line > 0 && e.At.Offset <= at.Offset && at.Offset < e.End()
}

// Publisher returns the domain in a urn:air identifier, or "".
func (e *Entry) Publisher() string {
	publisher, _ := e.urnParts()
	return strings.ToLower(publisher)
}

// Unnamed is the ShortName of an entry that has nothing to be called by.
const Unnamed = "(unnamed entry)"

// ShortName is what to call an entry when neither it nor its card has a name.
func (e *Entry) ShortName() string {
	if _, name := e.urnParts(); name != "" {
		return name
	}
	source := strings.TrimRight(cmp.Or(e.Identifier, e.URL), "/:")
	return cmp.Or(source[strings.LastIndexAny(source, ":/")+1:], Unnamed)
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
	set := e.Digest().Algorithm()
	for _, m := range e.Manifests() {
		set |= m.Digest.Algorithm()
	}
	return set
}

// HasMalformedIdentifier reports whether the identifier is to be replaced as a whole.
func (e *Entry) HasMalformedIdentifier() bool {
	return slices.ContainsFunc(e.Faults, func(f rules.Fault) bool { return f.Variant == NoURN })
}

// describeEntry reads what an entry says of itself, and judges nothing.
func describeEntry(v jsondoc.Value) *Entry {
	e := &Entry{At: v.Place(), end: int32(v.End()), oldType: !v.Has("type")}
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
	e.Type = MediaType(shared(v.First("type", "mediaType").Text()))
	e.Tags = v.Get("tags").Strings()
	details := e.details.Edit()
	details.capabilities = v.Get("capabilities").Strings()
	details.queries = v.Get("representativeQueries").Strings()
	publisher := v.Get("publisher")
	for _, fact := range []Fact{
		{"publisher", cmp.Or(publisher.First("displayName", "identifier").Text(), publisher.Text())},
		{"updated", v.Get("updatedAt").Text()},
	} {
		if fact.Value != "" {
			details.facts = append(details.facts, fact)
		}
	}
	details.facts = append(details.facts, customData(v)...)
	if digest := v.Get("digest"); digest.Exists() {
		extras := e.extras.Edit()
		extras.digest, _ = trust.ParseDigest(digest.Text())
		extras.digestAt = digest.Place()
	}
	if manifests := readManifests(v, v, e.add); manifests != nil {
		e.extras.Edit().manifests = manifests
	}
	return e
}

func readEntry(v jsondoc.Value, revision rules.Readers, room *room) *Entry {
	room.entries--
	e := describeEntry(v)
	s := newShape(e.faults(), revision)
	s.object(v, entryLayout)
	e.checkType(s, v)
	e.checkQueries(v)
	e.readTarget(s, v, room)
	room.faults -= len(e.Faults)
	if e.Inline() != nil {
		room.faults -= len(e.Inline().Faults)
	}
	return e
}

package doc

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

const urnPart = `:(?:[a-zA-Z0-9._~!$&'()*+,;=@/-]|%[0-9a-fA-F]{2})+`

var urnSyntax = regexp.MustCompile(`^urn:air:[a-zA-Z0-9.-]+(?:` + urnPart + `)+$`)

var templateSigns = regexp.MustCompile(`(?i)^urn:air?:(<|\{|\$\{|your_domain)`)

const anyURN = `"urn:air:` + rules.YourDomain + `:NAME"`

// The variants whose hint the checks can improve, since they know the site and the linked document.
const (
	NoIdentifier = "entry.identifier"
	NoURN        = "no-urn"
	NoType       = "entry.type"
	NoMediaType  = "no-media-type"
	NoName       = "entry.displayName"
)

func checkIdentifier(s shape, v jsondoc.Value) {
	identifier := v.Text()
	wellFormed := urnSyntax.MatchString(identifier)
	switch rest, old := strings.CutPrefix(identifier, "urn:ai:"); {
	case old && urnSyntax.MatchString("urn:air:"+rest):
		s.add(rules.OutdatedSpelling.On(v, "urn:ai: is outdated").Breaking(ard).
			Sayf(`The prefix "urn:ai:" has been renamed to "urn:air:".`).
			Write(jsondoc.Quote(shortURN("urn:air:" + rest))))
	case !wellFormed && templateSigns.MatchString(identifier):
		s.add(rules.Placeholder.On(v, "placeholder").Of(NoURN).Breaking(ard).
			Sayf("The identifier %s still has a template's placeholder in it.", text.Quote(identifier)).Write(anyURN))
	case !wellFormed:
		s.add(rules.IdentifierFormat.On(v, "identifier is no urn:air").Of(NoURN).Breaking(ard).
			Sayf("The identifier %s is not of the form that ARD requires.", text.Quote(identifier)).Write(anyURN))
	case strings.Count(identifier, ":") > 4: // early copies of 0.91 allowed it
		s.add(rules.IdentifierFormat.On(v, "identifier is too long").Of("parts").As(rules.Note).Breaking(ard).
			Sayf("The identifier %s has more than two parts after its publisher.", text.Quote(identifier)).
			Write(jsondoc.Quote(shortURN(identifier))))
	}
}

// shortURN joins the parts of which a URN has too many.
func shortURN(urn string) string {
	parts := strings.SplitN(urn, ":", 5)
	parts[len(parts)-1] = strings.ReplaceAll(parts[len(parts)-1], ":", "-")
	return strings.Join(parts, ":")
}

func lacksType(s shape, entry, stray jsondoc.Value) {
	if isBlank(entry.Get("mediaType")) {
		s.report(lacks(entry, "entry", "type", `"`+TypeServerCard+`"`, stray))
	}
}

func lacksName(s shape, entry, stray jsondoc.Value) {
	fault := rules.MissingDisplayName.On(entry, "no displayName").Of(NoName).
		Sayf(`The entry has no "displayName", which ARD requires.`).Fixf(`Give it a "displayName" for people to read.`)
	card := entry.Get("data")
	switch {
	case stray.Exists() && isNearMiss(stray.Name(), "displayName"):
		fault = misspelt(stray, "displayName").Of(NoName).UnderARD(rules.Error)
	case s.revision == v09 || s.revision == v10 && (card.Has("title") || card.Has("name") && isAgentCard(card)):
		fault.Severity = rules.Note
	}
	if stray.Exists() && fault.Rule == rules.MissingDisplayName {
		fault = fault.Of(NoName+"-misnamed").Rename(stray.Name(), "displayName")
	}
	s.add(fault.Breaking(s.readers & (first | ard | scanners)))
}

func lacksURL(s shape, entry, stray jsondoc.Value) {
	if entry.Has("data", "inline") {
		return
	}
	fault := rules.URLOrData.On(entry, "no url or data").Of("neither").
		Sayf(`The entry has neither "url" nor "data".`).Fixf(`Link the document with "url", or put it into "data".`)
	if stray.Exists() {
		fault = fault.Rename(stray.Name(), "url")
	}
	s.report(fault)
}

func (e *Entry) checkType(s shape, v jsondoc.Value) {
	at, meant := e.Place("type"), e.Type.Meant()
	old := v.Get("mediaType")
	if oldType := MediaType(old.Text()); !e.oldType && !e.Type.Valid() && oldType.Valid() {
		e.add(rules.UnknownType.At(at, "unknown type").Of("swapped").As(rules.Warning).Breaking(ard).
			Sayf(`The type %s is no media type; that stands in "mediaType", which is outdated.`,
				text.Quote(string(e.Type))).
			Write(jsondoc.Quote(string(oldType))).And(`"mediaType" can then go.`))
		return
	}
	if !isBlank(old) {
		e.add(e.outdatedMember(s, old))
	}
	if e.Type == "" || e.Type.known() && e.Type.Essence() != typeOldServerCard {
		return
	}
	respelt := jsondoc.Quote(meant)
	if _, parameters, has := strings.Cut(string(e.Type), ";"); has {
		respelt = jsondoc.Quote(meant + ";" + parameters)
	}
	written, unknown := text.Quote(string(e.Type)), rules.UnknownType.At(at, "unknown type")
	switch {
	case e.Type.Essence() == typeOldServerCard:
		e.add(rules.OutdatedSpelling.At(at, "type is outdated").Of("value").
			Sayf("The type %s has been renamed.", written).Write(respelt).Safely())
	case !e.Type.Valid():
		fault := unknown.Of(NoMediaType).As(rules.Warning).Breaking(ard).
			Sayf("The type %s is no media type.", written).Write(respelt)
		if meant == e.Type.Essence() {
			fault = fault.Fixf("Give the document's media type, as in %q.", TypeServerCard)
		}
		e.add(fault)
	case meant != e.Type.Essence():
		e.add(unknown.As(rules.Warning).Sayf("No reader knows the type %s.", written).Write(respelt))
	default:
		e.add(unknown.Sayf("The type %s is not one of the common ones; readers that do not know it skip the entry.",
			written))
	}
}

func (e *Entry) outdatedMember(s shape, old jsondoc.Value) rules.Fault {
	fault := rules.OutdatedSpelling.On(old, "mediaType is outdated").Sayf(`"mediaType" has been renamed to "type".`)
	switch {
	case e.oldType:
		return fault.Breaking(s.readers&^first).Rename("mediaType", "type")
	case MediaType(old.Text()).Essence() == e.Type.Essence():
		return fault.As(rules.Note).Sayf(`"mediaType" is the first draft's name for "type", and says the same.`).
			Remove("mediaType").SafeIf(old.Text() == string(e.Type))
	}
	return fault.Sayf(`"mediaType" says %s, and today's readers go by "type", which says %s.`, text.Quote(old.Text()),
		text.Quote(string(e.Type))).
		Fixf(`Keep whichever is right in "type", and remove "mediaType".`)
}

func (e *Entry) checkQueries(v jsondoc.Value) {
	queries, n := v.Get("representativeQueries"), len(e.Queries())
	misspelt := func(f rules.Fault) bool { return f.Variant == "representativeQueries" }
	if n >= 2 && n <= 5 || queries.Exists() && (!queries.Is(anArray) || n < queries.Len()) ||
		slices.ContainsFunc(e.Faults, misspelt) {
		return
	}
	at := e.At
	if queries.Exists() {
		at = queries.Place()
	}
	e.add(rules.RepresentativeQueries.At(at, text.Count(n, "query")).
		Sayf("The entry has %s; registries work best with 2 to 5.", text.Count(n, "representative query")).
		Fixf(`Put 2 to 5 questions that it answers in "representativeQueries".`))
}

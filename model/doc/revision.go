package doc

import (
	"regexp"
	"strconv"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

var versionForm = regexp.MustCompile(`^(\d{1,9})\.(\d{1,9})$`)

func parseVersion(v jsondoc.Value) (major, minor int, ok bool) {
	parts := versionForm.FindStringSubmatch(v.Scalar())
	if parts == nil {
		return 0, 0, false
	}
	major, _ = strconv.Atoi(parts[1])
	minor, _ = strconv.Atoi(parts[2])
	return major, minor, true
}

// revisionOf tells a catalog's revision of AI Catalog: the newest by its version, the others by their shape.
func revisionOf(catalog jsondoc.Value) rules.Readers {
	if major, minor, _ := parseVersion(catalog.Get("specVersion")); major == 0 && minor >= 9 {
		return v09
	}
	revision := v10
	for entry := range catalog.Get("entries").Elements() {
		if entry.Has("type") {
			return v10
		}
		if entry.Has("mediaType") {
			revision = first
		}
	}
	return revision
}

// versionFor returns the specVersion that fits what a catalog holds.
func versionFor(catalog jsondoc.Value) string {
	for entry := range catalog.Get("entries").Elements() {
		if entry.Has("trustManifests") {
			return `"0.9"`
		}
	}
	return `"1.0"`
}

func checkVersion(s shape, v jsondoc.Value) {
	major, minor, wellFormed := parseVersion(v)
	if major == 1 || major == 0 && minor == 9 {
		return
	}
	written := text.Quote(v.Text())
	fault := rules.MissingSpecVersion.On(v, "unfamiliar specVersion").Of("unfamiliar").As(rules.Note).
		Write(versionFor(v.Parent()))
	switch {
	case !wellFormed:
		fault = fault.Breaking(s.revision).Sayf(`"specVersion" must be two numbers, Major.Minor, and is %s.`, written)
	case major > 1:
		fault = fault.Breaking(s.revision).
			Sayf(`Clients refuse a "specVersion" with a major number above 1, and this is %s.`, written)
	default:
		fault = fault.Sayf(`No AI Catalog revision has the "specVersion" %s: they say "1.0", and the newest "0.9".`,
			written)
	}
	s.add(fault)
}

func lacksVersion(s shape, catalog, stray jsondoc.Value) {
	fault := rules.MissingSpecVersion.On(catalog, "no specVersion").
		Sayf(`The catalog has no "specVersion", which AI Catalog requires.`).
		Set("specVersion", versionFor(catalog)).Safely()
	if stray.Exists() {
		fault = lacks(catalog, "catalog", "specVersion", "", stray)
	}
	s.only(anyAI | scanners).report(fault)
}

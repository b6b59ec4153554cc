package doc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// securityScheme is one way of signing in to an agent. Before 1.0 a "type" names it, and since then a wrapper.
type securityScheme struct {
	name, wrapper string
	needs         []string // before 1.0, "location" is called "in"
}

var securitySchemes = []securityScheme{
	{"apiKey", "apiKeySecurityScheme", []string{"location", "name"}},
	{"http", "httpAuthSecurityScheme", []string{"scheme"}},
	{"oauth2", "oauth2SecurityScheme", []string{"flows"}},
	{"openIdConnect", "openIdConnectSecurityScheme", []string{"openIdConnectUrl"}},
	{"mutualTLS", "mtlsSecurityScheme", nil},
}

func (c *card) checkSecurity(current bool) {
	v := c.root
	schemes := v.Get("securitySchemes")
	renamed := c.misnamed(v, "", "securitySchemes", rules.Warning)
	for scheme := range schemes.Members() {
		c.checkScheme(scheme, current)
	}
	defined := schemes.Names()
	slices.Sort(defined)
	for _, list := range []string{"security", "securityRequirements"} {
		for requirement := range v.Get(list).Elements() {
			for named := range cmp.Or(requirement.Get("schemes"), requirement).Members() {
				if _, found := slices.BinarySearch(defined, named.Name()); !found && !renamed {
					c.wrongf(named, `Define it in "securitySchemes", or name one that is there.`,
						"The card requires the security scheme %s, and does not define it.", text.Quote(named.Name()))
				}
			}
		}
	}
}

func (c *card) checkScheme(v jsondoc.Value, current bool) {
	typed := slices.IndexFunc(securitySchemes, func(s securityScheme) bool { return s.name == v.Get("type").Text() })
	wrapped := slices.IndexFunc(securitySchemes, func(s securityScheme) bool { return v.Has(s.wrapper) })
	prefix := "securitySchemes." + text.Clip(v.Name(), 60) + "."
	servesBoth := current && c.root.Has("url")
	switch {
	case wrapped >= 0 && current:
		scheme := securitySchemes[wrapped]
		c.require(v.Get(scheme.wrapper), prefix+scheme.wrapper+".", scheme.needs...)
	case typed >= 0 && (!current || servesBoth):
		needs := slices.Clone(securitySchemes[typed].needs)
		if typed == 0 {
			needs[0] = "in"
		}
		c.require(v, prefix, needs...)
	case typed >= 0:
		c.report(c.otherScheme(v).
			Write(fmt.Sprintf("{%q: %s}", securitySchemes[typed].wrapper, membersOf(v, "", "in", "location"))))
	case wrapped >= 0:
		scheme := securitySchemes[wrapped]
		c.report(c.otherScheme(v).Write(membersOf(v.Get(scheme.wrapper), scheme.name, "location", "in")))
	default:
		fix := `Give it a "type" of apiKey, http, oauth2, openIdConnect or mutualTLS, ` +
			`as in {"type": "http", "scheme": "bearer"}.`
		if current {
			fix = `Wrap it in one that it has, as in {"httpAuthSecurityScheme": {"scheme": "bearer"}}.`
		}
		c.wrongf(v, fix, "%s has no security scheme like %s.", c.Dialect, text.Quote(v.Name()))
	}
}

func (c *card) otherScheme(v jsondoc.Value) rules.Fault {
	return invalid(v).Sayf("The security scheme %s has the form of another version of A2A, "+
		"which a client of %s cannot read.", text.Quote(v.Name()), c.Dialect)
}

// membersOf writes a scheme's members on one line, with the given "type" or none, and one of them renamed.
func membersOf(scheme jsondoc.Value, kind, from, to string) string {
	var members []string
	if kind != "" {
		members = append(members, `"type": `+jsondoc.Quote(kind))
	}
	for v := range scheme.Members() {
		name := v.Name()
		if name == from {
			name = to
		}
		if compact, err := v.Canonical(nil); err == nil && name != "type" {
			members = append(members, jsondoc.Quote(name)+": "+string(compact))
		}
	}
	return "{" + strings.Join(members, ", ") + "}"
}

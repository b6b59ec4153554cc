package compare

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/text"
)

// What has no rule of its own is compared here, so that no change that a model or a client could read goes unsaid.

// normalized spells JSON so that neither its layout nor any order in it shows. It leaves out members of some names.
func normalized(v jsondoc.Value, without ...string) string {
	var parts []string
	for member := range v.Members() {
		if !slices.Contains(without, member.Name()) {
			parts = append(parts, jsondoc.Quote(member.Name())+": "+normalized(member, without...))
		}
	}
	for element := range v.Elements() {
		parts = append(parts, normalized(element, without...))
	}
	slices.Sort(parts)
	switch {
	case v.Is(jsondoc.Object):
		return "{ " + strings.Join(parts, " , ") + " }"
	case v.Is(jsondoc.Array):
		return "[ " + strings.Join(parts, " , ") + " ]"
	case v.Is(jsondoc.String):
		return jsondoc.Quote(v.Text())
	}
	if number, err := strconv.ParseFloat(v.Scalar(), 64); err == nil {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return string(v.Raw())
}

// signInMembers are those of a card or an operation that say what a client has to bring.
var signInMembers = []string{
	"security", "securitySchemes", "securityRequirements", "securityDefinitions", "authentication", "auth",
}

// rest notes the members of two objects that differ, but for those that have been dealt with.
func (c *comparer) rest(n *notes, before, after jsondoc.Value, done ...string) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(before.Names(), after.Names()...)))) {
		was, is := before.Get(name), after.Get(name)
		if slices.Contains(done, name) || bytes.Equal(was.Raw(), is.Raw()) {
			continue
		}
		var without []string
		if name == "serverInfo" || name == "info" {
			without = []string{"name", "title", "version", "description"}
		}
		if slices.Contains(signInMembers, name) {
			old, fresh := normalized(was, "description"), normalized(is, "description")
			if c.within(old) != c.within(fresh) {
				n.signIn(old, fresh)
				continue
			}
		}
		if old, fresh := normalized(was, without...), normalized(is, without...); c.within(old) != c.within(fresh) {
			n.prose("its "+text.Quote(name), old, fresh)
		}
	}
}

// signIn notes a change of sign-in, unless one has been noted.
func (n *notes) signIn(before, after string) {
	const what = "its sign-in has changed"
	if !slices.ContainsFunc(n.changes, func(c Change) bool { return c.What == what }) {
		n.add(Breaking, what, cmp.Or(before, "none"), cmp.Or(after, "none"))
	}
}

// newWords notes the sentences that stand anywhere in a definition, did not before, and are in no change so far.
func (n *notes) newWords(before, after jsondoc.Value) {
	const searched = 50 // changes; past that a sentence may be shown twice
	known := map[string]bool{}
	for v := range before.All() {
		known[v.Text()] = true
	}
	for _, c := range n.changes {
		known[c.New] = true
	}
	var fresh []string
	for v := range after.All() {
		words := v.Text()
		says := func(c Change) bool { return strings.Contains(c.New, words) }
		if strings.Contains(words, " ") && !known[words] &&
			!slices.ContainsFunc(n.changes[:min(len(n.changes), searched)], says) {
			fresh = append(fresh, words)
		}
	}
	if fresh != nil {
		n.changes = append(n.changes, Change{
			Level: Changed, Item: n.item, What: "its definition has new words", New: sortedList(fresh), Prose: true,
		})
	}
}

// document compares what two documents of one kind say beyond their summaries and items.
// moved says that their endpoints differ.
func (c *comparer) document(n *notes, was, is *doc.Content, moved bool) {
	if bytes.Equal(was.Raw, is.Raw) {
		return
	}
	done := []string{"name", "title", "description", "version", "tools", "skills", "signature", "signatures", "$schema"}
	if moved {
		done = append(done, "url", "endpoint", "transport", "remotes", "supportedInterfaces", "additionalInterfaces",
			"preferredTransport", "protocolVersion")
	}
	switch before, after := was.Tree(), is.Tree(); {
	case was.Kind == doc.KindOpenAPI:
		c.servers(n, before, after)
		c.rest(n, before, after, "openapi", "swagger", "paths", "components", "definitions", "parameters", "responses",
			"servers", "host", "basePath")
		schemes := func(root jsondoc.Value) string {
			return c.within(normalized(root.Get("components").Get("securitySchemes"), "description"))
		}
		n.prose("its list of security schemes", schemes(before), schemes(after))
	case was.Kind == doc.KindSkill:
		facts := func(skill *doc.Content) (all []string) {
			for _, f := range skill.Facts {
				all = append(all, f.Label+": "+f.Value)
			}
			return all
		}
		n.prose("its front matter", sortedList(facts(was)), sortedList(facts(is)))
	case was.Kind.IsCard() && was.Dialect != is.Dialect:
		n.value(Changed, "its dialect", was.Dialect, is.Dialect)
	case was.Kind.IsCard():
		c.rest(n, before, after, done...)
	}
}

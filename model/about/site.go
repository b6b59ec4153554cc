package about

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// Overview is a site in a few lines.
type Overview struct {
	Offers []string // such as "4 servers"
	Tags   []string // the commonest first
}

// Survey goes through a whole report. What several entries share counts once.
func Survey(r *model.Report) (o Overview) {
	nouns := map[doc.Kind]string{
		doc.KindServerCard: "server", doc.KindEndpoint: "server", doc.KindAgentCard: "agent", doc.KindSkill: "skill",
		doc.KindOpenAPI: "API", doc.KindRegistry: "registry",
	}
	counts, tags, seen := map[string]int{}, map[string]int{}, make(map[*doc.Content]bool, len(r.Nodes))
	count := func(noun string, c *doc.Content) bool {
		if c != nil && seen[c] {
			return false
		}
		seen[c] = true
		counts[noun]++
		return true
	}
	for _, n := range r.Nodes {
		if n.Kind == doc.KindCatalog || n.Declared() == doc.KindCatalog {
			continue
		}
		if n.Kind == doc.KindSkillIndex {
			if !count("", n.Content) {
				continue
			}
			for i := range n.ItemCount() {
				count("skill", linkedSkill(n, i))
			}
			continue
		}
		noun := cmp.Or(nouns[n.Kind], nouns[n.Declared()], "other file")
		if !count(noun, n.Content) {
			continue
		}
		if noun == "server" {
			counts["tool"] += n.ItemCount()
		}
		for _, tag := range n.Tags() {
			tags[tag]++
		}
	}
	for _, noun := range []string{"server", "agent", "skill", "tool", "API", "registry", "other file"} {
		if counts[noun] > 0 {
			o.Offers = append(o.Offers, text.Count(counts[noun], noun))
		}
	}
	o.Tags = slices.SortedFunc(maps.Keys(tags), func(a, b string) int {
		return cmp.Or(tags[b]-tags[a], strings.Compare(a, b))
	})
	o.Tags = o.Tags[:min(len(o.Tags), 10)]
	return o
}

// Site describes a site by its first root, and lists what stands directly below that.
func (d *Describer) Site(r *model.Report, o Overview) Thing {
	root := r.Roots[0]
	t := d.Node(root)
	if root.Kind != doc.KindCatalog && len(r.Nodes) == 1 {
		return t
	}
	var all facts
	all.add("site offers", o.Offers...)
	all = append(all, problems(r))
	if root.Kind == doc.KindCatalog {
		all.add("publisher", cmp.Or(root.Identifier(), root.Content.Name))
	}
	if i := slices.IndexFunc(r.Discovery, func(a model.Attempt) bool { return a.Found }); i >= 0 {
		first := r.Discovery[i]
		all.add("found by", first.Route.Pointer()+": "+strings.TrimPrefix(first.URL, address.Origin(r.URL)))
	}
	all.add("common tags", o.Tags...)
	t.Facts = append(all, t.Facts...)
	return t
}

// Whole is Site with a list of every resource, however deep.
func Whole(r *model.Report) Thing {
	if len(r.Roots) == 0 {
		t := Thing{Name: strings.TrimSpace(r.Target), Kind: "site", Description: "Nothing was found."}
		if len(r.Groups) > 0 {
			t.Description = r.Groups[0].Findings[0].Message
		}
		return t
	}
	d := &Describer{}
	t := d.Site(r, Survey(r))
	if rest := r.Nodes[1:]; len(rest) > 0 {
		if r.Roots[0].Children != nil {
			t.Lists = nil
		}
		t.Lists = append(t.Lists, d.list("resource", len(rest), func(i int) Thing {
			brief := Brief(rest[i])
			brief.Depth = max(0, rest[i].Depth-1)
			return brief
		})...)
	}
	return t
}

// problems says in one line what is wrong with a site.
func problems(r *model.Report) Fact {
	fact := Fact{Label: "problems", Value: "none"}
	var worst []string
	groups := slices.SortedStableFunc(slices.Values(r.Groups), func(a, b model.Group) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), len(b.Findings)-len(a.Findings))
	})
	for _, g := range groups {
		if g.Severity >= rules.Warning && !g.External && len(worst) < 2 {
			worst = append(worst, g.Rule.ID)
			fact.Severity = max(fact.Severity, g.Severity)
		}
	}
	switch {
	case worst != nil:
		fact.Value = text.Count(r.Counts.Errors, "error") + ", " + text.Count(r.Counts.Warnings, "warning") + ": " +
			strings.Join(worst, ", ")
	case !r.Done || r.Interrupted:
		fact.Value = "none so far"
	case r.Counts.External > 0:
		fact.Value = fmt.Sprint("none of its own; ", r.Counts.External, " in other publishers' catalogs")
	}
	return fact
}

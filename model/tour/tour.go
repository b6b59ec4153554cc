// Package tour teaches discovery: on a site that has been walked, and by topic.
package tour

import (
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// Step is one thing that an agent does, in plain words and with what it really got.
type Step struct {
	Title, Text string
	Node        *model.Node // that it is about; may be nil
	Call        bool        // it offers to call that, or its first item

	// The evidence, of which a step has one sort or two.
	Attempts []model.Attempt
	Source   []byte // JSON
	Things   []about.List
	Example  *about.Thing // the first of those, in full
	Findings []*model.Finding
}

// Steps tells how an agent comes from a report's target to a tool, as far as the site allows.
func Steps(r *model.Report) (steps []Step) {
	steps = append(steps, start(r))
	if len(r.Roots) == 0 {
		return append(steps, problems(r))
	}
	root := r.Roots[0]
	steps = append(steps, route(r))
	if root.Kind == doc.KindCatalog {
		steps = append(steps, catalog(root))
	}
	isNested := func(n *model.Node) bool { return n.Parent != nil && n.Kind == doc.KindCatalog && n.Children != nil }
	if i := slices.IndexFunc(r.Nodes, isNested); i >= 0 {
		steps = append(steps, nested(r.Nodes[i]))
	}
	n := bestResource(r)
	if n != nil {
		steps = append(steps, resource(n)...)
	}
	steps = append(steps, problems(r))
	if n != nil && n.ProbeRefs() != nil {
		steps = append(steps, call(n))
	}
	return steps
}

func call(n *model.Node) Step {
	s := Step{Title: "A call", Node: n, Call: true}
	s.Text = "At last the model picks a tool and fills in its parameters, and the agent sends that to " +
		address.Host(n.ProbeRefs()[0].URL) + ". The answer goes back to the model as text."
	if n.Kind == doc.KindAgentCard {
		s.Text = "At last the agent writes to " + address.Host(n.ProbeRefs()[0].URL) +
			" in plain words. The other answers, asks back, or starts a task."
	}
	s.Text += " You can do the same in the console, where nothing is sent until you send it."
	s.Example = firstItem(n)
	return s
}

// firstItem describes a node's first item, or returns nil if it has no definition to show.
func firstItem(n *model.Node) *about.Thing {
	if n.ItemCount() == 0 || n.Item(0).Raw == nil {
		return nil
	}
	return new(new(about.Describer).Item(n, 0))
}

func someItems(n *model.Node) []about.List { return (&about.Describer{Most: 8}).Items(n) }

func start(r *model.Report) Step {
	s := Step{Title: "A name, and nothing else"}
	s.Text = "An agent is given " + strings.TrimSpace(r.Target) +
		", and wants to know what it can do there. It does not read the pages as a person would. " +
		"It asks at a few agreed places for a catalog, a file that lists what the site offers."
	if r.Form != model.Remote {
		s.Text = strings.TrimSpace(r.Target) + " stands here for a site, of which an agent knows only the name. " +
			"It asks at a few agreed places for a catalog, a file that lists what the site offers."
	}
	if len(r.Discovery) > 0 && r.Discovery[0].Route == model.Given && r.Discovery[0].Found {
		s.Text = "An agent is given the address of " + r.Discovery[0].Detail +
			", so it has nothing to look for. Given only a domain, it would ask at a few agreed places for a catalog."
	}
	for _, route := range model.Routes { // one of each, and rather one that answered
		i := slices.IndexFunc(r.Discovery, func(a model.Attempt) bool { return a.Route == route && a.Found })
		if i < 0 {
			i = slices.IndexFunc(r.Discovery, func(a model.Attempt) bool { return a.Route == route })
		}
		if i >= 0 {
			s.Attempts = append(s.Attempts, r.Discovery[i])
			s.Attempts[len(s.Attempts)-1].Evidence = ""
		}
	}
	return s
}

func route(r *model.Report) Step {
	s := Step{Title: "The route that answered", Node: r.Roots[0]}
	for _, a := range r.Discovery {
		sameRoute := func(other model.Attempt) bool { return other.Route == a.Route }
		if a.Found && !slices.ContainsFunc(s.Attempts, sameRoute) {
			s.Attempts = append(s.Attempts, a)
		}
	}
	if s.Attempts == nil {
		return s
	}
	first := s.Attempts[0]
	s.Text = "Here " + first.Route.Pointer() + " led to " + first.Detail + ". " + first.Route.About()
	if len(s.Attempts) > 1 {
		s.Text += " The site points along other routes too, which helps, since no client tries them all."
	}
	return s
}

func catalog(root *model.Node) Step {
	s := Step{Title: "The catalog", Node: root}
	s.Text = "The catalog has " + text.Count(len(root.Children), "entry") +
		". Each says what a thing is called, by its type what sort of thing it is, and where its own document lies."
	if len(root.Children) > 0 {
		s.Text += " This is the first, as the site wrote it."
		s.Source = root.Children[0].EntryText()
	}
	return s
}

func nested(n *model.Node) Step {
	s := Step{Title: "A catalog in the catalog", Node: n, Things: someItems(n)}
	s.Text = "The entry " + text.Quote(n.Name) +
		" is itself a catalog, so the agent reads on. That lets each team, or each partner, keep a list of its own."
	return s
}

// bestResource picks what shows most: a card before other documents, one with items, and one without errors.
func bestResource(r *model.Report) (best *model.Node) {
	top := 0
	for _, n := range r.Nodes {
		if n.Content == nil || n.Kind == doc.KindCatalog || n.Fit != model.Fits && n.Fit != model.LiveEndpoint {
			continue
		}
		merits := []bool{ // each outweighs all before it
			n.Kind == doc.KindServerCard, n.Problem() == nil || n.Problem().Severity < rules.Error, n.ItemCount() > 0,
			n.Kind != doc.KindOther, n.Kind.IsCard(),
		}
		score := 1
		for weight, has := range merits {
			if has {
				score += 1 << weight
			}
		}
		if score > top {
			best, top = n, score
		}
	}
	return best
}

func resource(n *model.Node) (steps []Step) {
	name := text.Quote(n.Name)
	card := Step{Title: "A card", Node: n, Source: n.Content.Raw}
	switch n.Kind {
	case doc.KindServerCard:
		card.Text = name + " is an MCP server, which offers tools for a model to call. " +
			"Its card says where the server runs, and whether one has to sign in."
	case doc.KindAgentCard:
		card.Text = name + " is an A2A agent, to which another agent can hand a task in words. " +
			"Its card says where it listens, and what it is good at."
	default:
		card.Title = "A resource"
		card.Text = name + " is " + n.Content.Phrase() +
			". An agent chooses it by its description, and only then reads it."
	}
	if n.Kind != doc.KindEndpoint {
		steps = append(steps, card)
	}
	plural := strings.TrimPrefix(text.Count(2, n.Kind.ItemNoun()), "2 ")
	items := Step{Title: "Its " + plural, Node: n, Things: someItems(n), Example: firstItem(n)}
	switch {
	case n.LiveServer() != nil:
		items.Text = "The agent connects, and the running server lists its tools. " +
			"A model is shown each one's name, description and parameters, and picks by those words alone."
	case n.ItemCount() > 0:
		items.Text = name + " lists " + text.Count(n.ItemCount(), n.Kind.ItemNoun()) +
			". A model is shown their names and descriptions, and picks by those words alone."
	case n.Kind != doc.KindServerCard:
		return steps
	case n.Probed() != nil:
		items.Text = "The card lists no tools, so the agent connects and asks the server. Here that gives: " +
			n.Probed()[0].Outcome() + "."
	default:
		items.Text = "This card lists no tools, as is usual, since they change. " +
			"The agent connects and asks the server, which is what a probe does."
	}
	return append(steps, items)
}

func problems(r *model.Report) Step {
	s := Step{Title: "What is broken"}
	for _, g := range r.Groups {
		if g.Severity >= rules.Warning && !g.External && len(s.Findings) < model.Examples {
			s.Findings = append(s.Findings, g.Findings[0])
		}
	}
	switch {
	case s.Findings != nil:
		s.Node = s.Findings[0].Node
		s.Text = "The site has " + text.Count(r.Counts.Errors, "error") + " and " +
			text.Count(r.Counts.Warnings, "warning") +
			". An error stops every agent that trusts the catalog, and a warning stops some. " +
			"An agent seldom says so: it passes the thing by."
	case r.Done:
		s.Text = "Nothing that the site itself publishes. A dead link or a wrong type would make an agent pass a " +
			"thing by without a word, so it pays to check after each deploy."
	default:
		s.Text = "Nothing so far. The walk is still under way."
	}
	return s
}

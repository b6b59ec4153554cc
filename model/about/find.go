package about

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/text"
)

// At describes what stands at a spot.
func (d *Describer) At(s model.Spot) Thing {
	if s.IsItem {
		return d.Item(s.Node, s.Index)
	}
	return d.Node(s.Node)
}

// Named describes the thing that a name fits, or without one the whole site.
func Named(r *model.Report, name string) (Thing, error) {
	if name == "" {
		return Whole(r), nil
	}
	spot, err := Find(r, name)
	if err != nil {
		return Thing{}, err
	}
	return new(Describer).At(spot), nil
}

// Server returns the resource that a name fits or whose tool it is, or without a name the site's only MCP server.
func Server(r *model.Report, name string) (*model.Node, error) {
	if name != "" {
		spot, err := Find(r, name)
		return spot.Node, err
	}
	var servers []model.Spot
	seen := map[sameness]bool{}
	for _, n := range r.Nodes {
		s := model.Spot{Node: n}
		if n.Kind == doc.KindEndpoint && n.Entry == nil {
			return n, nil
		}
		if n.Kind.IsServer() && !seen[samenessOf(s)] {
			seen[samenessOf(s)] = true
			servers = append(servers, s)
		}
	}
	switch len(servers) {
	case 0:
		return nil, errors.New("the site has no MCP server")
	case 1:
		return servers[0].Node, nil
	}
	return nil, ambiguous("--client fits", servers)
}

func lastPart(identifier string) string { return identifier[strings.LastIndexAny(identifier, ":/")+1:] }

// names returns what a spot may be called, the most exact first.
func names(s model.Spot) []string {
	n := s.Node
	full, short := cmp.Or(n.Identifier(), n.URL, n.Name), lastPart(n.Identifier())
	if !s.IsItem {
		return []string{full, short, n.Name, n.URL}
	}
	item := n.Item(s.Index)
	return []string{full + "/" + item.Name, item.Name, short + "/" + item.Name, n.Name + "/" + item.Name, item.ID}
}

// sameness is equal for spots that stand for one thing, as do entries that share a card.
type sameness struct {
	content *doc.Content
	node    *model.Node
	item    string
}

func samenessOf(s model.Spot) sameness {
	same := sameness{content: s.Node.Content}
	if same.content == nil || s.Node.Kind == doc.KindEndpoint {
		same.node = s.Node
	}
	if !s.IsItem {
		return same
	}
	if skill := linkedSkill(s.Node, s.Index); skill != nil {
		return sameness{content: skill}
	}
	same.item = s.Node.Item(s.Index).Name
	return same
}

// Find returns the one thing that a name fits. The error lists those that it fits, or suggests another.
func Find(r *model.Report, name string) (model.Spot, error) {
	var exact, loose []model.Spot
	var known []string
	seen := map[sameness]bool{}
	for s := range r.Spots() {
		all := names(s)
		known = append(known, all[1], all[2])
		fits := slices.ContainsFunc(all, func(own string) bool { return strings.EqualFold(own, name) })
		if same := samenessOf(s); fits && name != "" && !seen[same] {
			seen[same] = true
			loose = append(loose, s)
			if slices.Contains(all, name) {
				exact = append(exact, s)
			}
		}
	}
	if exact == nil {
		exact = loose
	}
	switch near, found := text.Nearest(name, known, 1+len(name)/4); {
	case len(exact) == 1:
		return exact[0], nil
	case exact != nil:
		return model.Spot{}, ambiguous(text.Quote(name)+" fits", exact)
	case found && near != "":
		return model.Spot{}, fmt.Errorf("nothing is named %s; did you mean %s?", text.Quote(name), text.Quote(near))
	case slices.ContainsFunc(r.Nodes, awaitsProbe):
		return model.Spot{}, fmt.Errorf("nothing is named %s; a tool that no card lists is found by a probe",
			text.Quote(name))
	}
	return model.Spot{}, fmt.Errorf("nothing is named %s", text.Quote(name))
}

// awaitsProbe reports whether a node is a server card whose server could be asked, and was not.
func awaitsProbe(n *model.Node) bool {
	return n.Kind == doc.KindServerCard && n.Probed() == nil && n.ProbeRefs() != nil
}

func ambiguous(lead string, spots []model.Spot) error {
	var choices []string
	for _, s := range spots[:min(len(spots), 10)] {
		choices = append(choices, names(s)[0])
	}
	return fmt.Errorf("%s %d things; name one, such as %s", lead, len(spots), text.QuotedList(choices))
}

package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/rank"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/report"
)

type discoverInput struct {
	Target string `json:"target" jsonschema:"a domain, any URL on the site, or the URL of a catalog, a card or an MCP endpoint"`
	Probe  bool   `json:"probe,omitempty" jsonschema:"also ask the endpoints that cards name whether they are alive and which tools they have; no tool is called"`
	Query  string `json:"query,omitempty" jsonschema:"a question in plain words: only resources that fit it are returned, the best first"`
	Kind   string `json:"kind,omitempty" jsonschema:"only resources of this kind, such as mcp-server-card, a2a-agent-card, skill, openapi or catalog"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many resources to pass over: the nextOffset of the last result"`
}

func (t tools) discover(ctx context.Context, in discoverInput) (siteOutput, error) {
	target, err := parseSite(in.Target)
	if err != nil {
		return siteOutput{}, err
	}
	t.options.Probe = in.Probe
	r := fetch.Check(ctx, target, t.options)
	nodes, err := in.pick(r)
	if err == nil && in.Offset > 0 && in.Offset >= len(nodes) {
		err = errors.New("the offset is past the end: there are " + text.Count(len(nodes), "resource"))
	}
	if err != nil {
		return siteOutput{}, err
	}
	return bounded(r, nodes, in.Offset), nil
}

func (in discoverInput) pick(r *model.Report) ([]*model.Node, error) {
	nodes := slices.Clone(r.Nodes)
	if strings.TrimSpace(in.Query) != "" {
		nodes = nil
		for _, hit := range rank.Resources(r, in.Query) {
			nodes = append(nodes, hit.Node)
		}
	}
	kindOf := func(n *model.Node) string { return string(cmp.Or(n.Kind, n.Declared())) }
	kinds := map[string]bool{}
	for _, n := range r.Nodes {
		kinds[kindOf(n)] = true
	}
	switch {
	case in.Offset < 0:
		return nil, errors.New("give an offset that is not negative")
	case in.Kind == "" || len(r.Nodes) == 0:
		return nodes, nil
	case !kinds[in.Kind]:
		return nil, errors.New("the site has nothing of the kind " + text.Quote(in.Kind) + ", but " +
			text.QuotedList(slices.Sorted(maps.Keys(kinds))))
	}
	return slices.DeleteFunc(nodes, func(n *model.Node) bool { return kindOf(n) != in.Kind }), nil
}

type describeInput struct {
	Target string `json:"target" jsonschema:"as for discover"`
	Name   string `json:"name,omitempty" jsonschema:"an identifier, a display name, a tool's name or SERVER/TOOL; without it, an overview of the target"`
	Probe  bool   `json:"probe,omitempty" jsonschema:"also ask the running servers, whose tools many cards do not list; no tool is called"`
}

type describeOutput struct {
	Text       string `json:"text" jsonschema:"the description"`
	Definition string `json:"definition,omitempty" jsonschema:"the JSON of a tool or an operation, as it was served"`
	Truncated  bool   `json:"truncated"`
}

func (t tools) describe(ctx context.Context, in describeInput) (out describeOutput, err error) {
	target, err := parseSite(in.Target)
	if err != nil {
		return out, err
	}
	t.options.Probe = in.Probe
	r := fetch.Read(ctx, target, t.options)
	if len(r.Roots) == 0 {
		return out, errors.New(text.Clean(about.Whole(r).Description))
	}
	thing, err := about.Named(r, in.Name)
	if err != nil {
		return out, err
	}
	var written strings.Builder
	err = report.WriteThing(&written, thing, "text", 120)
	out.Text, out.Truncated = text.Clip(written.String(), maxBytes*3/4), written.Len() > maxBytes*3/4
	if thing.Of != "" && len(thing.Definition) > maxBytes-len(out.Text) {
		out.Truncated = true
	} else if thing.Of != "" {
		out.Definition = string(text.EscapeJSON(thing.Definition))
	}
	return out, err
}

type searchInput struct {
	Target string `json:"target" jsonschema:"a site's domain or URL, or a registry's URL"`
	Query  string `json:"query" jsonschema:"what to look for"`
	Limit  int    `json:"limit,omitempty" jsonschema:"the most results to return: 20 unless given, 100 at most"`
}

func (t tools) search(ctx context.Context, in searchInput) (searchOutput, error) {
	target, err := parseSite(in.Target)
	if err == nil && (strings.TrimSpace(in.Query) == "" || in.Limit < 0) {
		err = errors.New("give a query, and a limit that is not negative")
	}
	if err != nil {
		return searchOutput{}, err
	}
	if in.Limit == 0 {
		in.Limit = 20
	}
	matches := fetch.Search(ctx, target, in.Query, min(in.Limit, maxResults), t.options)
	if len(matches.Results) == 0 && len(matches.Problems) > 0 {
		return searchOutput{}, errors.New(text.Clean(strings.Join(matches.Problems, " ")))
	}
	return boundedMatches(matches), nil
}

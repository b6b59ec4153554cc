package mcpserver

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/report"
)

// A model pays for every byte that it is sent.
const (
	maxBytes    = 64 << 10
	maxNodes    = 200
	maxFindings = 60
	maxItems    = 50
	maxResults  = 100
	maxString   = 600
)

type siteOutput struct {
	report.Data
	NextOffset int    `json:"nextOffset,omitempty" jsonschema:"the offset of the next page of nodes, if there is one"`
	Truncated  bool   `json:"truncated"`
	Cut        string `json:"cut,omitempty" jsonschema:"what was left out, if anything"`
}

// trimmer cleans and shortens a site's texts, and notes whether it had to leave anything out.
type trimmer struct{ cut bool }

func (t *trimmer) strings(all ...*string) {
	for _, s := range all {
		t.cut = t.cut || len(*s) > maxString
		*s = text.CleanLines(text.Clip(*s, maxString))
	}
}

func (t *trimmer) list(all []string) []string {
	t.cut = t.cut || len(all) > maxItems
	kept := append([]string{}, all[:min(len(all), maxItems)]...)
	for i := range kept {
		t.strings(&kept[i])
	}
	return kept
}

func (t *trimmer) endpoint(e *report.Endpoint) {
	t.strings(&e.URL, &e.Transport, &e.Probe, &e.Protocol, &e.Instructions)
	e.Capabilities = t.list(e.Capabilities)
	e.Prompts = t.list(e.Prompts)
	e.Resources = t.list(e.Resources)
	e.Templates = t.list(e.Templates)
	e.Steps = e.Steps[:min(len(e.Steps), maxItems)]
	for i := range e.Steps {
		t.strings(&e.Steps[i].Name, &e.Steps[i].Status)
	}
}

func (t *trimmer) report(d *report.Data) {
	t.strings(&d.Target)
	for reader, reasons := range d.Reasons {
		d.Reasons[reader] = t.list(reasons)
	}
	for i := range d.Discovery {
		t.strings(&d.Discovery[i].URL, &d.Discovery[i].Detail)
	}
	for i := range d.Nodes {
		n := &d.Nodes[i]
		t.strings(&n.Identifier, &n.Name, &n.URL, &n.Type, &n.Dialect, &n.Description, &n.Version)
		n.Items, n.Tags = t.list(n.Items), t.list(n.Tags)
		for j := range n.Endpoints {
			t.endpoint(&n.Endpoints[j])
		}
	}
	for i := range d.Findings {
		f := &d.Findings[i]
		t.strings(&f.Document, &f.Pointer, &f.Message, &f.Hint)
		if encoded, _ := json.Marshal(f.Fix); len(encoded) > 2*maxString { // an edit that is cut short is a wrong one
			f.Fix, t.cut = nil, true
		}
	}
}

// within returns as many of the first items as fit into a number of bytes.
func within[T any](items []T, budget int) []T {
	for i, item := range items {
		encoded, _ := json.Marshal(item) // trimmed strings always encode
		budget -= len(encoded)
		if budget < 0 {
			return items[:i]
		}
	}
	return items
}

// bounded returns a page of some of a report's nodes. The findings come with the first.
func bounded(r *model.Report, nodes []*model.Node, offset int) siteOutput {
	all, nodes := len(nodes), nodes[min(offset, len(nodes)):]
	var findings []*model.Finding
	if offset == 0 {
		findings = worstFirst(r)
	}
	out, t := siteOutput{Data: report.DataOf(r, nodes[:min(len(nodes), maxNodes)], findings)}, &trimmer{}
	t.report(&out.Data)
	out.Discovery = within(out.Discovery, maxBytes/8)
	out.Nodes = within(out.Nodes, maxBytes/2)
	out.Findings = within(out.Findings, maxBytes/4)
	if len(out.Nodes) < len(nodes) {
		out.NextOffset = offset + max(1, len(out.Nodes))
	}
	var cuts []string
	noteCut := func(noun string, shown, all int) {
		if shown < all {
			cuts = append(cuts, fmt.Sprintf("only %d of %d %s are shown", shown, all, noun))
		}
	}
	noteCut("nodes", len(out.Nodes), all)
	noteCut("findings", len(out.Findings), len(r.Findings))
	noteCut("discovery attempts", len(out.Discovery), len(r.Discovery))
	if t.cut {
		cuts = append(cuts, "long texts and lists are shortened")
	}
	out.Truncated = cuts != nil
	if out.Truncated {
		out.Cut = strings.Join(cuts, "; ") + ". Go on at nextOffset, narrow it by a query or a kind, or use describe."
	}
	return out
}

// worstFirst returns a report's findings, with their repeats folded if they are many.
func worstFirst(r *model.Report) (findings []*model.Finding) {
	for _, g := range r.Groups {
		shown := g.Findings
		if len(r.Findings) > maxFindings {
			shown = shown[:min(len(shown), model.Examples)]
		}
		findings = append(findings, shown...)
	}
	return findings
}

type searchOutput struct {
	Results    []report.Match `json:"results"`
	Registries []string       `json:"registries" jsonschema:"those that were asked; none if the site's own entries were searched"`
	Problems   []string       `json:"problems,omitempty"`
	Truncated  bool           `json:"truncated" jsonschema:"there are more results, or long texts were shortened"`
}

func boundedMatches(matches model.Matches) searchOutput {
	t := &trimmer{}
	out := searchOutput{
		Results: []report.Match{}, Registries: t.list(matches.Asked), Problems: t.list(matches.Problems),
	}
	for _, r := range matches.Results {
		m := report.MatchOf(r.Entry)
		t.strings(&m.Identifier, &m.DisplayName, &m.Type, &m.URL, &m.Description, &m.Version)
		m.Tags = t.list(m.Tags)
		out.Results = append(out.Results, m)
	}
	out.Results = within(out.Results, maxBytes)
	out.Truncated = matches.Cut || t.cut || len(out.Results) < len(matches.Results)
	return out
}

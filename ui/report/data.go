package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// Data is a report as JSON. Its names are a promise to scripts: add to them, and rename none.
type Data struct {
	Target     string              `json:"target"`
	Origin     string              `json:"origin,omitempty"`
	Incomplete bool                `json:"incomplete"`
	Verdicts   map[string]string   `json:"verdicts"`
	Reasons    map[string][]string `json:"reasons"`
	Counts     Counts              `json:"counts"`
	Discovery  []Attempt           `json:"discovery"`
	Nodes      []Node              `json:"nodes"`
	Findings   []Finding           `json:"findings"`
}

// Counts tallies a report's findings.
type Counts struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Notes    int `json:"notes"`
	External int `json:"external"`
	Ignored  int `json:"ignored"`
	Accepted int `json:"accepted,omitzero"`
	Lapsed   int `json:"noLongerOccur,omitzero"`
}

// Attempt is one thing that discovery tried.
type Attempt struct {
	Route  string `json:"route"`
	URL    string `json:"url"`
	Found  bool   `json:"found"`
	Detail string `json:"detail"`
}

// Node is a root document or an entry.
type Node struct {
	ID          int        `json:"id"`
	Parent      *int       `json:"parent"`
	Identifier  string     `json:"identifier"`
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Version     string     `json:"version"`
	Tags        []string   `json:"tags"`
	URL         string     `json:"url"`
	Type        string     `json:"type,omitempty"`
	State       string     `json:"state"`
	Kind        string     `json:"kind"`
	Dialect     string     `json:"dialect,omitempty"`
	Items       []string   `json:"items"`
	Endpoints   []Endpoint `json:"endpoints,omitempty"`
	Signature   string     `json:"signature"`
	SameAs      *int       `json:"sameAs"`
}

// Finding is one fault.
type Finding struct {
	Rule        string `json:"rule"`
	Severity    string `json:"severity"`
	Node        *int   `json:"node"`
	Document    string `json:"document"`
	Pointer     string `json:"pointer"`
	Line        int    `json:"line"`
	Column      int    `json:"column"`
	Message     string `json:"message"`
	Hint        string `json:"hint"`
	External    bool   `json:"external"`
	Fingerprint string `json:"fingerprint"`
	Fix         *Fix   `json:"fix,omitempty"`
}

// Fix is the edits that follow a finding's hint.
type Fix struct {
	Safe  bool   `json:"safe"`
	Title string `json:"title"`
	Edits []Edit `json:"edits"`
}

// Edit puts a text in place of what lies from one position up to another.
type Edit struct {
	Document string   `json:"document"`
	Start    Position `json:"start"`
	End      Position `json:"end"`
	Text     string   `json:"text"`
}

// Position is a place in a document's decoded text.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

func fixOf(f *model.Finding) *Fix {
	changes := f.Changes()
	if changes == nil {
		return nil
	}
	fix := &Fix{Safe: f.Fix.Safe, Title: f.FixTitle()}
	for _, c := range changes {
		at := func(offset int) Position {
			p := c.In.Patcher.Position(offset)
			return Position{p.Line, p.Column}
		}
		if c.CopyTo != "" {
			fix.Edits = append(fix.Edits, Edit{c.CopyTo, at(0), at(0), string(c.In.Patcher.Text())})
		}
		for _, span := range c.Spans {
			fix.Edits = append(fix.Edits, Edit{c.In.Name(), at(span.Start), at(span.End), span.Text})
		}
	}
	return fix
}

// DataOf converts a report, with the given nodes and findings of it.
func DataOf(r *model.Report, nodes []*model.Node, findings []*model.Finding) Data {
	c := r.Counts
	d := Data{
		Target: r.Target, Origin: r.Origin, Incomplete: r.Interrupted,
		Counts:   Counts{c.Errors, c.Warnings, c.Notes, c.External, r.Ignored, r.Accepted, r.Lapsed},
		Verdicts: map[string]string{}, Reasons: map[string][]string{},
		Discovery: []Attempt{}, Nodes: make([]Node, len(nodes)), Findings: make([]Finding, len(findings)),
	}
	for _, v := range r.Verdicts {
		d.Verdicts[v.Reader], d.Reasons[v.Reader] = string(v.Result), v.Reasons
	}
	for _, a := range r.Discovery {
		d.Discovery = append(d.Discovery, Attempt{string(a.Route), a.URL, a.Found, a.Detail})
	}
	var l lister
	for i, n := range nodes {
		d.Nodes[i] = l.nodeOf(n)
	}
	for i, f := range findings {
		d.Findings[i] = findingOf(f)
	}
	return d
}

func findingOf(f *model.Finding) Finding {
	return Finding{
		Rule: f.Rule.ID, Severity: f.Severity.String(), Node: idOf(f.Node),
		Document: f.Document, Pointer: f.At.Pointer, Line: max(f.At.Line, 1), Column: max(f.At.Column, 1),
		Message: f.Message, Hint: f.Hint, External: f.External, Fingerprint: f.Fingerprint().Hash(), Fix: fixOf(f),
	}
}

func idOf(n *model.Node) *int {
	if n == nil {
		return nil
	}
	return new(n.ID + 1)
}

// lister converts the nodes of one report, in order. Past a limit it gives what each document says only once.
type lister struct {
	items, bytes int
	first        map[*doc.Content]*model.Node
}

var noEntry, noContent = &doc.Entry{}, &doc.Content{}

func (l *lister) nodeOf(n *model.Node) Node {
	entry, content := cmp.Or(n.Entry, noEntry), cmp.Or(n.Content, noContent)
	node := Node{
		ID: n.ID + 1, Parent: idOf(n.Parent), SameAs: idOf(n.SameAs),
		Identifier: n.Identifier(), Name: n.Name, URL: n.URL, Version: cmp.Or(entry.Version, content.Version),
		Description: entry.Description, Tags: append([]string{}, entry.Tags...),
		Type: string(entry.Type), State: string(n.State), Kind: string(n.Kind), Dialect: content.Dialect,
		Signature: string(n.Signed()), Items: []string{},
	}
	if first := l.earlier(n); first != nil {
		node.SameAs = cmp.Or(node.SameAs, idOf(first))
		return node
	}
	node.Description, node.Tags = n.Description(), append([]string{}, n.Tags()...)
	if n.Kind.IsCard() || n.Kind == doc.KindSkillIndex || n.Kind == doc.KindEndpoint {
		for i := range n.ItemCount() {
			if item := n.Item(i); item.Drift != model.NotOnServer {
				node.Items = append(node.Items, item.Name)
			}
		}
	}
	for _, view := range n.Endpoints() {
		node.Endpoints = append(node.Endpoints, endpointOf(view))
	}
	l.count(n, &node)
	return node
}

// earlier returns the node that has given a document's texts already, if the report is past its limit.
func (l *lister) earlier(n *model.Node) *model.Node {
	if l.items <= limits.ReportedItems && l.bytes <= limits.ReportedBytes {
		return nil
	}
	return l.first[n.Content]
}

func (l *lister) count(n *model.Node, node *Node) {
	l.items += len(node.Items)
	if n.Document == nil || n.Content == nil {
		return
	}
	if l.first == nil {
		l.first = map[*doc.Content]*model.Node{}
	}
	if l.first[n.Content] == nil {
		l.first[n.Content] = n
		return
	}
	const quotes = 3
	l.bytes += len(n.Content.Description)
	for _, text := range slices.Concat(node.Items, n.Content.Tags) {
		l.bytes += len(text) + quotes
	}
	for _, e := range node.Endpoints {
		l.bytes += len(e.URL) + len(e.Probe) + len(e.Instructions) +
			len(strings.Join(slices.Concat(e.Prompts, e.Resources, e.Templates), "   "))
	}
}

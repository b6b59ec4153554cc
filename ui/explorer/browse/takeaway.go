package browse

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/outside"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

func (m *Model) copyKeys() []screen.Binding {
	copies := func(what string, extract func(*model.Node) (string, error)) screen.Action {
		n := m.node()
		return func(string) tea.Cmd { return outside.Copy(m, what, func() (string, error) { return extract(n) }) }
	}
	return []screen.Binding{
		screen.Bind("u,y", "u", "after y: the URL", copies("the URL", urlOf)).Hinted("URL", true),
		screen.Bind("i", "i", "after y: the identifier", copies("the identifier", identifierOf)).
			Hinted("identifier", true),
		screen.Bind("j", "j", "after y: the JSON of the tool, the document or else the entry", m.copyJSON).
			Hinted("JSON", true),
		screen.Bind("c", "c", "after y: a curl line that repeats the request", copies("a curl line", curlOf)).
			Hinted("curl", true),
		screen.Bind("m", "m", "after y: how to connect each client to this server", screen.Do(m.openConnect)).
			Hinted("connect", true),
	}
}

func (m *Model) copyJSON(string) tea.Cmd {
	n := cmp.Or(m.node(), &model.Node{}) // the row may have gone since y was pressed
	own := m.detail.definition()
	return outside.Copy(m, "the JSON", func() (string, error) {
		if own != nil {
			return string(text.EscapeJSON(sheet.Indented(own))), nil
		}
		return jsonOf(n)
	})
}

func (m *Model) openConnect() {
	if n := m.node(); n == nil || n.Kind != doc.KindServerCard && n.Kind != doc.KindEndpoint {
		m.Say(paint.Faint, "Only an MCP server has settings to copy.")
		return
	}
	m.Open("y m")
}

func (m *Model) openInBrowser() tea.Cmd {
	if r := m.tree.cursor; r.isItem && address.IsWeb(rowName(r)) {
		return outside.Browse(m, rowName(r))
	}
	return outside.Browse(m, m.node().URL)
}

func (m *Model) edit() tea.Cmd {
	spot := m.detail.spot()
	if n := m.node(); spot.in == nil && n != nil {
		spot.in = n.Document // an empty file
	}
	return outside.Edit(m, spot.in, spot.at)
}

func orMissing(value, what string) (string, error) {
	if value == "" {
		return "", errors.New("this row has no " + what)
	}
	return text.Clean(value), nil
}

func urlOf(n *model.Node) (string, error)        { return orMissing(n.URL, "URL") }
func identifierOf(n *model.Node) (string, error) { return orMissing(n.Identifier(), "identifier") }

func jsonOf(n *model.Node) (string, error) {
	isJSON := n.Content != nil && n.Content.Format == doc.JSON
	if d := n.Document; isJSON && d != nil && !d.Cut && d.Content.Kind != doc.KindHTML {
		return string(text.EscapeJSON(d.Text)), nil
	}
	if entry := n.EntryText(); entry != nil {
		return string(text.EscapeJSON(sheet.Indented(entry))), nil
	}
	return orMissing("", "JSON")
}

func curlOf(n *model.Node) (string, error) {
	responses := n.Document.Responses()
	first := slices.IndexFunc(responses, func(r *model.Response) bool {
		return r.Exchange != nil && r.Path == "" && r.URL == n.Document.Asked
	})
	if first < 0 {
		first = slices.IndexFunc(responses, func(r *model.Response) bool { return r.Exchange != nil && r.Path == "" })
	}
	if first < 0 {
		return orMissing("", "request to repeat")
	}
	r := responses[first]
	line := "curl --include --location --globoff"
	for _, name := range slices.Sorted(maps.Keys(r.Exchange.Sent)) {
		if value := r.Exchange.Sent.Get(name); value != web.Hidden && name != "If-None-Match" {
			line += " -H " + text.ShellQuote(name+": "+value)
		}
	}
	return line + " " + text.ShellQuote(r.URL), nil
}

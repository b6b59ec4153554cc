package pages

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/connect"
	"github.com/cardwalk/cardwalk/ui/explorer/outside"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

type connectScreen struct {
	screen.Pager
	server *model.Node
	client int
}

// Connect returns the screen that shows each client's settings for the server in focus, and copies one.
func Connect(f screen.Frame) screen.Screen {
	c := &connectScreen{}
	c.Pager = screen.Pager{Frame: f, Text: c.text}
	return c
}

func (c *connectScreen) Update(msg tea.Msg) tea.Cmd {
	if opened, is := msg.(screen.Opened); is {
		c.server = opened.Node
	}
	return c.Pager.Update(msg)
}

func (c *connectScreen) Keys() []screen.Binding {
	turn := func(step int) { c.client = (c.client + step + len(connect.Clients)) % len(connect.Clients) }
	return append(screen.Group("In Connect",
		screen.Bind("left,h,shift+tab,right,l,tab", "←→ tab", "the previous, next client",
			screen.Either("left,h,shift+tab", turn)).Hinted("client", true),
		screen.Bind("enter,y", "enter y", "copy its settings", screen.Start(c.copy)).Hinted("copy", true),
	), c.Pager.Keys()...)
}

func (c *connectScreen) copy() tea.Cmd {
	client := connect.Clients[c.client]
	settings, err := client.Settings(c.server)
	return outside.Copy(c, "the settings for "+client.Name, func() (string, error) { return settings.Text, err })
}

func (c *connectScreen) text(width int) (title paint.Line, lines []paint.Line) {
	var names []string
	for _, client := range connect.Clients {
		names = append(names, client.Name)
	}
	title = paint.Line{paint.Heading.Of("Connect"), paint.Plain.Of(" to " + c.server.Name)}
	lines = []paint.Line{screen.Tabs(names, c.client), nil}
	client := connect.Clients[c.client]
	settings, err := client.Settings(c.server)
	if err != nil {
		return title, append(lines, paint.Warning.Wrap("There are no settings: "+err.Error()+".", width)...)
	}
	lines = slices.Concat(lines, paint.Faint.Wrap(client.Where, width), []paint.Line{nil},
		sheet.Source([]byte(settings.Text), width), []paint.Line{nil})
	for _, remark := range settings.Remarks {
		lines = append(lines, paint.Plain.Hang(paint.Accent.Line("→ "), remark, width)...)
	}
	return title, lines
}

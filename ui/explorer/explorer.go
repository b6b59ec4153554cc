// Package explorer is the interactive view of a site. It shows reports, and judges nothing.
package explorer

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Config is what the explorer starts with.
type Config struct {
	Target  *fetch.Target // nil asks for one
	Options fetch.Options
	// Demo starts the built-in site, and returns how to reach it.
	Demo    func() (fetch.Target, fetch.Options, error)
	NoMouse bool
	Output  io.Writer
}

// view is what fills the screen.
type view uint8

const (
	treeView view = iota
	problemsView
	discoveryView
	verdictsView
	explainView
	helpView
)

// Model is the explorer's state.
type Model struct {
	Config
	ctx   context.Context
	theme *paint.Theme
	keys  []binding

	width, height int
	history       []*site
	current       int

	views    []view // the open ones, innermost last
	scroll   int    // of a view that is one long page
	problems problemList
	detail   detailPane
	inDetail bool
	zoomed   bool
	flipped  bool // the panes are laid out the other way than the width suggests

	asking  question
	input   textinput.Model
	copying bool
	notice  paint.Line
	spinner spinner.Model
	ticking bool
}

// Run shows the explorer until the person leaves it.
func Run(ctx context.Context, config Config) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	options := []tea.ProgramOption{tea.WithAltScreen(), tea.WithContext(ctx), tea.WithOutput(config.Output), tea.WithoutSignalHandler(), tea.WithFPS(fallbackFPS)}
	if !config.NoMouse {
		options = append(options, tea.WithMouseCellMotion())
	}
	_, err := tea.NewProgram(&eager{Model: newModel(ctx, config)}, options...).Run()
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// newModel returns an explorer whose walks end with ctx.
func newModel(ctx context.Context, config Config) *Model {
	m := &Model{Config: config, ctx: ctx, theme: paint.NewTheme(config.Output), keys: bindings(), input: textinput.New(),
		spinner: spinner.New(spinner.WithSpinner(spinner.Spinner{Frames: spinner.MiniDot.Frames, FPS: 100 * time.Millisecond}))}
	m.input.CharLimit = 2000
	return m
}

// Init opens the target, or asks for one.
func (m *Model) Init() tea.Cmd {
	if m.Target == nil {
		m.ask(askSite, "")
		return nil
	}
	return tea.Batch(m.open(*m.Target, m.Options), m.spin())
}

// Update routes a message.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		cmd = m.press(msg)
	case tea.MouseMsg:
		m.point(msg)
	case arrival:
		cmd = m.receive(msg)
	case noticeMsg:
		m.notice = paint.Line(msg)
	case editedMsg:
		cmd = m.edited(msg)
	case tea.ResumeMsg:
		cmd = m.mouseMode()
	case spinner.TickMsg:
		if m.ticking = m.busy(); m.ticking {
			m.spinner, cmd = m.spinner.Update(msg)
		}
	}
	m.settle()
	return m, tea.Batch(cmd, m.spin())
}

// spin starts the spinner when there is work. It stops by itself, so an idle explorer sets no timer.
func (m *Model) spin() tea.Cmd {
	if m.ticking || !m.busy() {
		return nil
	}
	m.ticking = true
	return m.spinner.Tick
}

func (m *Model) busy() bool { return m.site() != nil && !m.site().report.Done }

func (m *Model) site() *site {
	if len(m.history) == 0 {
		return nil
	}
	return m.history[m.current]
}

func (m *Model) view() view {
	if len(m.views) == 0 {
		return treeView
	}
	return m.views[len(m.views)-1]
}

// settle brings what is on the screen in line with the cursor and the size.
func (m *Model) settle() {
	s := m.site()
	if s == nil {
		return
	}
	l := m.layout()
	s.tree.settle(l.list.inner().height - len(m.banner(l.list.inner().width)))
	m.problems.settle(s.report.Groups, l.list.inner().height)
	if m.detail.follow(s.tree.cursor); m.detail.tab == sourceTab && m.view() == treeView {
		m.openSource(l.detail.inner().height)
	}
}

type noticeMsg paint.Line

func (m *Model) say(role paint.Role, words string) { m.notice = role.Line(words) }

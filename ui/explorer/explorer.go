// Package explorer is the frame of the interactive view: a header, a stack of screens and a status line.
// It judges nothing.
package explorer

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Config is what the explorer starts with.
type Config struct {
	Target  *fetch.Target // nil asks for one
	Options fetch.Options
	Old     *model.Report // that the target is compared with; may be nil
	// Demo starts the built-in site, and returns how to reach it.
	Demo    func() (fetch.Target, fetch.Options, error)
	IsDemo  bool // the target is that
	Tour    bool
	NoMouse bool
	SignIn  signin.Terms
	Output  io.Writer
}

// Model is the frame's state.
type Model struct {
	Config
	ctx   context.Context
	theme *paint.Theme

	width, height int
	history       []*site
	current       int

	prompt  prompt
	choices []screen.Binding // for the next key alone
	notice  paint.Line
	spinner spinner.Model
	ticking bool
	pending []tea.Cmd // that screens have started as they were opened
}

const demoWord = "demo"

// frameRate is the most that Bubble Tea allows: a key waits for the next frame.
const frameRate = 120

// Run shows the explorer until the person leaves it.
func Run(ctx context.Context, config Config) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	options := []tea.ProgramOption{
		tea.WithAltScreen(), tea.WithContext(ctx), tea.WithOutput(config.Output), tea.WithoutSignalHandler(),
		tea.WithFPS(frameRate),
	}
	if !config.NoMouse {
		options = append(options, tea.WithMouseCellMotion())
	}
	m := newModel(ctx, config)
	_, err := tea.NewProgram(m, options...).Run()
	for _, s := range m.history {
		s.session.CloseCalls()
	}
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// newModel returns an explorer whose walks end with ctx.
func newModel(ctx context.Context, config Config) *Model {
	m := &Model{Config: config, ctx: ctx, theme: paint.NewTheme(config.Output)}
	dots := spinner.Spinner{Frames: spinner.MiniDot.Frames, FPS: 100 * time.Millisecond}
	m.spinner = spinner.New(spinner.WithSpinner(dots))
	m.prompt = newPrompt(m.theme)
	return m
}

// Init opens the target, or asks for one.
func (m *Model) Init() tea.Cmd {
	if m.Target == nil {
		m.askSite()
		return nil
	}
	opened := m.open(*m.Target, m.Options)
	if m.IsDemo {
		m.site().word = demoWord
	}
	if m.Old != nil {
		m.site().old = m.Old
		m.site().Open(changesKey)
	}
	if m.Tour {
		m.site().Open(tourKey)
	} else if m.IsDemo {
		m.offerTour()
	}
	return tea.Batch(opened, m.spin())
}

func (m *Model) offerTour() {
	m.say(paint.Accent, "New here? W takes the tour: how an agent finds this site.")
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
		cmd = m.point(msg)
	case arrival:
		cmd = m.receive(msg)
	case screen.Notice:
		m.notice = paint.Line(msg)
	case screen.Edited:
		cmd = m.edited(msg)
	case tea.ResumeMsg:
		cmd = m.mouseMode()
	case spinner.TickMsg:
		m.ticking = m.busy()
		if m.ticking {
			m.spinner, cmd = m.spinner.Update(msg)
		}
	default: // from a screen's own command
		cmd = m.broadcast(msg)
	}
	m.settle()
	cmd = tea.Batch(tea.Batch(m.pending...), cmd, m.spin())
	m.pending = nil
	return m, cmd
}

// broadcast reaches the screens of every open site, since their work goes on while another is looked at.
func (m *Model) broadcast(msg tea.Msg) (cmd tea.Cmd) {
	for _, s := range m.history {
		for _, opened := range s.screens {
			cmd = tea.Batch(cmd, opened.Update(msg))
		}
	}
	return cmd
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

func (m *Model) settle() {
	if s := m.site(); s != nil {
		s.top().Update(screen.Settle{})
	}
}

func (m *Model) say(role paint.Role, words string) { m.notice = role.Line(words) }

func (m *Model) point(msg tea.MouseMsg) tea.Cmd {
	if m.site() == nil || m.NoMouse || m.choices != nil || m.prompt.open || msg.Action != tea.MouseActionPress {
		return nil
	}
	m.notice = nil
	return m.site().top().Update(msg)
}

func (m *Model) edited(msg screen.Edited) tea.Cmd {
	switch {
	case msg.Err != nil:
		m.say(paint.Error, "The editor failed: "+msg.Err.Error())
	case msg.Then != nil:
		m.pending = append(m.pending, m.broadcast(msg.Then))
	case !m.site().watching:
		m.site().reloadAll()
	}
	return m.mouseMode()
}

func (m *Model) toggleMouse() tea.Cmd {
	m.NoMouse = !m.NoMouse
	if m.NoMouse {
		m.say(paint.Faint, "The mouse is off, so text can be selected.")
	} else {
		m.say(paint.Faint, "The mouse is on.")
	}
	return m.mouseMode()
}

func (m *Model) mouseMode() tea.Cmd {
	if m.NoMouse {
		return tea.DisableMouse
	}
	return tea.EnableMouseCellMotion
}

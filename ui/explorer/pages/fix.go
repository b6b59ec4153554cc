package pages

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/draft"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/outside"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/report"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// fixScreen is the preview of some fixes.
type fixScreen struct {
	screen.Frame
	all    []*model.Finding
	unsafe bool // those are included
	scroll int

	preview *preview // nil until it is made
	asked   int      // counts the previews, so that a late one is dropped
}

// preview is the fixes, made and not written.
type preview struct {
	owner  *fixScreen
	asked  int
	drafts *draft.Set
	made   []*model.Finding
	patch  string
	lines  []string
}

// Fix returns the screen that shows the fixes of the findings in focus, and makes them.
func Fix(f screen.Frame) screen.Screen { return &fixScreen{Frame: f} }

func (s *fixScreen) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.Opened:
		safe, _ := model.Fixable(msg.Findings)
		s.all, s.unsafe = msg.Findings, safe == 0
		return s.prepare()
	case *preview:
		if msg.owner == s && msg.asked == s.asked {
			s.preview = msg
		}
	case tea.MouseMsg:
		s.move(screen.Wheel(msg))
	}
	return nil
}

func (s *fixScreen) prepare() tea.Cmd {
	s.asked++
	s.preview, s.scroll = nil, 0
	r, p := s.Report(), &preview{owner: s, asked: s.asked}
	findings := fetch.Fixes(s.unsafe)(&model.Report{Findings: s.all})
	secrets := s.Session().Options().Secrets
	return func() tea.Msg {
		p.drafts = &draft.Set{Remote: true, Recorded: r.Recording != ""}
		p.made = p.drafts.Apply(r, findings)
		p.patch = secrets.Text(report.Patch(p.drafts, false), "")
		p.lines = strings.Split(strings.TrimSuffix(p.patch, "\n"), "\n")
		for _, f := range p.drafts.Files {
			if f.Problem != nil {
				p.lines = slices.Insert(p.lines, 0, whyUnchanged(f))
			}
		}
		return p
	}
}

func whyUnchanged(f *draft.File) string {
	return f.Name + " stays as it is: " + f.Problem.Error() + "."
}

func (s *fixScreen) canWrite() bool {
	return s.preview != nil && slices.ContainsFunc(s.preview.drafts.Files, func(f *draft.File) bool {
		return f.Local && f.Changed()
	})
}

func (s *fixScreen) Keys() []screen.Binding {
	safe, unsafe := model.Fixable(s.all)
	toggle := map[bool]string{false: "unsafe too", true: "only safe"}[s.unsafe]
	return append(screen.Group("In a fix",
		screen.Bind("enter", "enter", "write it to the file", screen.Do(s.write)).If(s.canWrite()).
			Hinted("write it", true),
		screen.Bind("tab", "tab", "with or without the unsafe fixes", screen.Start(func() tea.Cmd {
			s.unsafe = !s.unsafe
			return s.prepare()
		})).If(safe > 0 && unsafe > 0).Hinted(toggle, true),
		screen.Bind("y", "y", "copy it as a patch", screen.Start(func() tea.Cmd {
			return outside.CopyExactly(s, "the patch", s.preview.patch)
		})).If(s.preview != nil && s.preview.patch != "").Hinted("copy", true),
	), screen.Moves(s.Area().Inner().Height, s.move)...)
}

func (s *fixScreen) move(rows int) { s.scroll = s.page().Clamp(s.scroll+rows, s.Area().Inner().Height) }

func (s *fixScreen) write() {
	drafts := s.preview.drafts
	drafts.Write()
	s.Leave()
	s.Wrote(drafts)
	s.Say(paint.Good, "Written. u undoes it.")
	for _, f := range drafts.Files {
		if f.Problem != nil {
			s.Say(paint.Error, whyUnchanged(f))
		}
	}
}

func (s *fixScreen) page() screen.Page {
	switch {
	case s.preview == nil:
		return screen.Page{}
	case s.preview.lines[0] == "":
		return screen.PageOf(paint.Faint.Wrap("This fix has to wait until the file's syntax is mended, "+
			"or the file is read again.", s.Area().Inner().Width))
	}
	return screen.Page{Length: len(s.preview.lines), Line: func(i int) paint.Line {
		line := strings.TrimSuffix(s.preview.lines[i], "\r")
		return sheet.PatchRole(line).Line(strings.ReplaceAll(line, "\t", "  "))
	}}
}

func (s *fixScreen) View() string {
	title := paint.Heading.Line("Fix")
	if p := s.preview; p != nil {
		title = append(title, paint.Plain.Of(" "+text.Count(len(p.made), "finding")))
		if _, unsafe := model.Fixable(p.made); unsafe > 0 {
			title = append(title, paint.Warning.Of(fmt.Sprintf(", %d unsafe", unsafe)))
		}
	}
	if _, unsafe := model.Fixable(s.all); unsafe > 0 && !s.unsafe {
		title = append(title, paint.Faint.Of(fmt.Sprintf("; tab adds %d unsafe", unsafe)))
	}
	lines, note := s.page().Window(s.scroll, s.Area().Inner().Height)
	return screen.Box{Title: title, Note: note, InUse: true}.Lines(s.Theme(), s.Area(), lines)
}

func (s *fixScreen) Focus() screen.Focus { return screen.Focus{} }

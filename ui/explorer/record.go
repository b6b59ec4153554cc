package explorer

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

var unfitForNames = regexp.MustCompile(`[^a-zA-Z0-9.-]+`)

// askToRecord keeps all that the site has answered so far.
func (s *site) askToRecord() {
	name := cmp.Or(strings.Trim(unfitForNames.ReplaceAllString(address.Host(s.report.URL), "-"), ".-"), "walk")
	if s.report.Path != "" {
		name = "walk"
	}
	s.frame.prompt.ask(screen.Question{
		Prompt: "Record to: ", Initial: name + time.Now().Format("-2006-01-02-1504") + ".har",
		Hint: "a HAR file of this walk, its probes, searches and calls; it opens without a network",
		Accept: func(path string) tea.Cmd {
			if path == "" {
				return nil
			}
			return func() tea.Msg {
				if err := s.session.Options().Recorder.Save(path); err != nil {
					return screen.Notice(paint.Error.Line("Not recorded: " + err.Error() + "."))
				}
				return screen.Notice(paint.Good.Line("Recorded to " + path + "."))
			}
		},
	})
}

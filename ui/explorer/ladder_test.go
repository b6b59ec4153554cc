package explorer

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
)

// shows requires words on the screen.
func (m *Model) shows(t *testing.T, wanted ...string) {
	t.Helper()
	screen := ansi.Strip(m.View())
	for _, words := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(screen), " "), words) {
			t.Errorf("%q is not in\n%s", words, screen)
		}
	}
}

func TestLadderOpensAtTheRungThatBroke(t *testing.T) {
	s := NewSite(t)
	s.Target = Home + "/mcp"
	s.Handle(Home+"/mcp",
		Reply(401, "application/json", "{}", `WWW-Authenticate: Bearer resource_metadata="`+Home+`/meta"`))
	s.Handle(Home+"/meta", Reply(404, "text/plain", "Cannot GET /meta\x1b[2J"))
	m := detached(t, 140, 60)
	m.arrive(s.Browse())
	m.shows(t, "✓ connect", "✓ server/discover 401", "✗ resource metadata 404")
	m.keysIn("T", "tab")
	m.shows(t, "▾ ✗ resource metadata", "GET "+Home+"/meta", "Cannot GET /meta")
	Equal(t, "an escape of the site's", strings.Contains(m.View(), "\x1b[2J"), false)
	m.keysIn("left")
	m.shows(t, "▾ ✓ server/discover", "POST "+Home+"/mcp", `"method": "server/discover"`)
}

package browse

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

func TestWhatIsCopied(t *testing.T) {
	s := NewSite(t)
	s.Options.Header = http.Header{"X-Key": {"opensesame"}}
	s.Handle(At("a"), Reply(200, doc.TypeServerCard, ServerCard().String(), "X-Echo: key opensesame"))
	s.List(Entry("Pick 'n' press", doc.TypeServerCard, At("a")+`?q='$(x)\`))
	n := s.Browse().Nodes[1]

	line, _ := curlOf(n)
	words, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\n' `+line).Output()
	Equal(t, "the shell's last word", fmt.Sprint(strings.HasSuffix(string(words), "\n"+n.URL+"\n"), err), "true <nil>")
	Equal(t, "the key is shown", strings.Contains(line+fmt.Sprint(sheet.HTTP(n, 200)), "opensesame"), false)
	document, _ := jsonOf(n)
	Equal(t, "JSON", document, ServerCard().String())
}

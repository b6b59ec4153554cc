package page_test

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strings"
	"testing"

	"golang.org/x/net/html"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/page"
)

func TestASitesTextStaysText(t *testing.T) {
	const evil = "</pre></script><img src=//x onerror=a()>\"'\u202e\x1b"
	tool := JSON{
		"name": evil, "description": evil, "inputSchema": JSON{
			"type": "object", "properties": JSON{evil: JSON{"description": evil, "enum": []string{evil}}},
		},
	}
	s := NewSite(t)
	s.Put(Home+"/SKILL.md", "text/markdown", "---\nname: graft\ndescription: Joins.\n---\nThe whole skill "+evil)
	s.List(
		s.Doc("a", doc.TypeServerCard, CommunityCard().Set("tools", []JSON{tool})).
			Set("displayName", evil, "description", evil, "tags", []string{evil}, "version", evil),
		Entry("script", doc.TypeServerCard, "javascript:a()"), Entry("data", "text/plain", "data:text/html,a"),
		Entry("graft", "application/agent-skills+md", Home+"/SKILL.md"),
	)
	var out strings.Builder
	w := page.New(&out)
	Equal(t, "writing", errors.Join(w.Write(s.Browse()), w.Close()), nil)
	Equal(t, "a character that reorders or commands", strings.ContainsAny(out.String(), "\u202e\x1b"), false)

	root, _ := html.Parse(strings.NewReader(out.String()))
	var policy, words string
	counts, ids, anchors := map[string]int{}, map[string]bool{}, []string{}
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			words += n.Data
			continue
		}
		counts[n.Data]++
		for _, a := range n.Attr {
			switch {
			case a.Key == "content" && strings.Contains(a.Val, "default-src 'none'"):
				policy = a.Val
			case a.Key == "id":
				ids[a.Val] = true
			case a.Key == "href" && strings.HasPrefix(a.Val, "#"):
				anchors = append(anchors, a.Val[1:])
			case a.Key == "src" || strings.HasPrefix(a.Key, "on") ||
				a.Key == "href" && n.Data == "a" && !strings.HasPrefix(a.Val, "https://"):
				t.Errorf("<%s> has %s=%q", n.Data, a.Key, a.Val)
			}
		}
		if n.Data == "script" || n.Data == "style" {
			sum := sha256.Sum256([]byte(n.FirstChild.Data))
			Equal(t, "the policy allows the "+n.Data,
				strings.Contains(policy, base64.StdEncoding.EncodeToString(sum[:])), true)
		}
	}
	Equal(t, "scripts and images", [2]int{counts["script"], counts["img"]}, [2]int{1, 0})
	Equal(t, "the skill is there", strings.Contains(words, "The whole skill </pre></script><img"), true)
	for _, id := range anchors {
		Equal(t, "the link to #"+id+" leads somewhere", ids[id], true)
	}
}

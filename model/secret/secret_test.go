package secret

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"testing"
)

func TestWhichHeadersAreSecret(t *testing.T) {
	for line, want := range map[[2]string]string{
		{"Authorization", "Bearer opensesame"}:            "[opensesame]",
		{"Authorization", "Basic YW5uOnNlc2FtZTE="}:       "[YW5uOnNlc2FtZTE= sesame1]",
		{"X-Signature", "two words"}:                      "[two words]",
		{"Cookie", `a=crumb%2F1; theme=dark; b="quoted"`}: "[crumb%2F1 crumb/1 quoted]",
		{"Cookie", "nameless"}:                            "[nameless]",
		{"X-Tenant", "0123456789abcdefghij"}:              "[0123456789abcdefghij]",
		{"X-Tenant", "0123456789.abcdefghij"}:             "[]",
		{"X-Env", "staging"}:                              "[]",
	} {
		var none *Set
		got := slices.Sorted(
			slices.Values(none.With(InHeader(http.Header{line[0]: {line[1]}})...).known.Load().secrets))
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", line, got, want)
		}
	}
}

func TestQueryLosesItsSecrets(t *testing.T) {
	shown, secrets := InQuery("https://a.example/key?page=2&api_key=a%2Fb&0123456789abcdefghij&sig=#access_token=abc")
	if want := "https://a.example/key?page=2&api_key=hidden&hidden&sig=#access_token=hidden"; shown != want ||
		secrets[0] != "a/b" {
		t.Errorf("got %s and %q", shown, secrets)
	}
	if shown, secrets := InQuery("/?key=100%sure"); shown != "/?key=hidden" || secrets[0] != "100%sure" {
		t.Errorf("a value that is not well escaped gives %s and %q", shown, secrets)
	}
}

func TestEverySpellingIsBlanked(t *testing.T) {
	s := (*Set)(nil).With(`a_b/c+d é&"😀`)
	for _, spelt := range []string{
		`a_b/c+d é&"😀`, `a_b%2Fc%2Bd+%C3%A9%26%22%f0%9f%98%80`, `a_b%252Fc%252Bd%20é&"😀`,
		`a_b\/c+d \u00e9\u0026\"\ud83d\ude00`, `a\_b/c&#43;d &eacute;&amp;&quot;😀`,
	} {
		if got := s.Text("<"+spelt+">", ""); len(got) != len(spelt)+2 || got[:9] != "<hiddenxx" ||
			got[len(got)-2:] != "x>" {
			t.Errorf("%s became %s", spelt, got)
		}
	}
	if got := s.Text("a_b/c+e, cut off: a_b/c+d", ""); got != "a_b/c+e, cut off: hiddenx" {
		t.Errorf("got %s", got)
	}
}

func TestSecretsThatHaveOrResembleEscapes(t *testing.T) {
	for _, c := range []struct{ secret, text, want string }{
		{"open\tsesame", `open\tsesame`, "hiddenxxxxxx"},
		{"open\r\nsesame\b\f", `open\r\nsesame\b\f`, "hiddenxxxxxxxxxxxx"},
		{"open%25sesame", "open%25sesame", "hiddenxxxxxxx"},
		{"open&amp;sesame", "open&amp;sesame", "hiddenxxxxxxxxx"},
		{`open\\sesame`, `open\\sesame`, "hiddenxxxxxx"},
		{`sesame\`, `"sesame\\"`, `"hiddenxx"`},
		{"open sesame", `open%21sesame open\u0021sesame open\u00 open\tsesame`, ""},
	} {
		if got := (*Set)(nil).With(c.secret).Text(c.text, ""); got != cmp.Or(c.want, c.text) {
			t.Errorf("with the secret %q, %s became %s", c.secret, c.text, got)
		}
	}
}

func TestOnlyWhatWasWrittenIsRevealed(t *testing.T) {
	s := (*Set)(nil).With("open/sesame", "europe")
	s.Blank([]byte(`["https:\/\/a.example\/x?k=open%2Fsesame", "../open/sesame/a b.json", `+
		`"https://europe.b.example/"]`), "https://a.example/lists/all")
	s.Blank([]byte("Agentmap:https://a.example/europe?in=europe"), "")
	for shown, want := range map[string]string{
		"https://a.example/hidden?in=hidden":         "https://a.example/europe?in=europe",
		"https://a.example/x?k=hiddenxxxxxxx":        "https://a.example/x?k=open%2Fsesame",
		"https://a.example/x/search?k=hiddenxxxxxxx": "https://a.example/x/search?k=open%2Fsesame",
		"http://localhost:3000/x?k=hiddenxxxxxxx":    "http://localhost:3000/x?k=open%2Fsesame",
		"https://a.example/hiddenxxxxx/a%20b.json":   "https://a.example/open/sesame/a%20b.json",
		"https://a.example/hiddenxxxxx/other?a=1":    "https://a.example/open/sesame/other?a=1",
		"https://hidden.b.example/card":              "https://europe.b.example/card",
		// Nobody who knew the secret wrote these.
		"https://thief.example/x?k=hiddenxxxxxxx":                      "",
		"https://a.example/x?k=hiddenxxxxxxx&to=https://thief.example": "",
		"https://hidden.thief.example/":                                "",
		"https://a.example/x/hidden":                                   "",
	} {
		if got := s.Reveal(shown); got != want && (want != "" || got != shown) {
			t.Errorf("%s is asked as %s", shown, got)
		}
	}
}

package console

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/browser"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// gate is a sign-in that is called for.
type gate struct {
	why     string
	login   *signin.Login // nil until it is known, or if there is none
	trouble error
	page    string             // at which the person is to allow it
	cancel  context.CancelFunc // nil unless that is under way
}

func (g *gate) looking() bool { return g.login == nil && g.trouble == nil }

func (d *desk) openGate(after call.Outcome) tea.Cmd {
	g := &gate{why: after.Problem}
	d.gate, d.split.InDetail = g, false
	return d.later(func() func() tea.Cmd {
		login, err := d.peer.Login(context.Background(), after.Challenge)
		return func() tea.Cmd {
			g.login, g.trouble = login, err
			return nil
		}
	})
}

// enterGate takes the likeliest way in.
func (d *desk) enterGate() tea.Cmd {
	switch g := d.gate; {
	case g.cancel != nil:
	case g.login != nil:
		return d.signIn(g)
	case !g.looking() || d.peer.Keys != nil:
		d.askKeys()
	}
	return nil
}

func (d *desk) signIn(g *gate) tea.Cmd {
	ctx, cancel := context.WithCancel(context.Background())
	g.cancel, g.trouble = cancel, nil
	terms, pages, standIn := d.SignInTerms(), make(chan string, 1), d.Session().Options().Visit
	terms.Visit = func(url string) {
		pages <- url
		go browser.Visit(standIn, url) //nolint:errcheck // the URL is shown
	}
	run := d.later(func() func() tea.Cmd {
		defer close(pages)
		defer cancel()
		err := d.peer.SignIn(ctx, g.login, terms)
		return func() tea.Cmd {
			g.cancel, g.page, g.trouble = nil, "", err
			if err != nil {
				return nil
			}
			return d.passed("Signed in at " + g.login.Issuer + ".")
		}
	})
	return tea.Batch(run, d.later(func() func() tea.Cmd {
		page := <-pages
		return func() tea.Cmd {
			if g.cancel != nil {
				g.page = page
			}
			return nil
		}
	}))
}

// passed connects anew. A call that was turned away is not sent again until the person does.
func (d *desk) passed(notice string) tea.Cmd {
	d.gate = nil
	d.Say(paint.Good, notice)
	d.Session().Probe(d.peer.Node)
	return d.connect()
}

func (d *desk) askKeys() {
	if err := d.peer.TakesKeys(); err != nil {
		d.Say(paint.Error, text.Sentence(err.Error()))
		return
	}
	keys := d.peer.Keys
	if keys == nil {
		keys = []call.Key{call.Bearer}
	}
	d.askKey(keys, nil)
}

func (d *desk) askKey(keys []call.Key, given []signin.Typed) {
	key := keys[0]
	hint := strings.TrimSuffix("it goes only to "+d.peer.URL+", and is kept only in memory; "+key.About, "; ")
	d.Ask(screen.Question{Prompt: key.Name + ": ", Hint: hint, Hidden: !key.Public, Accept: func(typed string) tea.Cmd {
		if typed != "" {
			given = append(given, signin.Typed{Key: key, Text: typed})
		}
		if len(keys) > 1 {
			d.askKey(keys[1:], given)
			return nil
		}
		if given == nil {
			return nil
		}
		d.peer.Give(given)
		return d.passed("It is kept until cardwalk ends.")
	}})
}

func (d *desk) gateLines(width int) []paint.Line {
	g := d.gate
	lines := append(paint.Warning.Wrap(text.Sentence(cmp.Or(g.why, "sign in to "+d.peer.Host())), width), nil)
	choice := func(key, words string) {
		lines = append(lines, paint.Hang(paint.Accent.Line(key).Fit(7), paint.Plain.Wrap(words, width-7))...)
	}
	if g.cancel != nil {
		lines = append(lines, paint.Plain.Wrap("Waiting for you to allow it at "+g.login.Issuer+
			". If no browser opens, y copies this URL:", width)...)
		return append(lines, paint.Faint.Wrap(g.page, width)...)
	}
	key, what := "enter", call.Bearer.About
	if d.peer.Keys != nil {
		what = "the " + d.peer.Keys[0].Name + " that its card declares"
	}
	switch {
	case g.looking():
		lines = append(lines, paint.Faint.Line("Looking for where to sign in…"))
		key = "k"
	case g.login != nil:
		choice("enter", "sign in at "+g.login.Issuer+" (opens the browser)")
		key = "k"
	}
	choice(key, "give "+what+", which is kept only in memory")
	if g.trouble != nil && !errors.Is(g.trouble, signin.ErrNoServer) {
		lines = slices.Concat(lines, []paint.Line{nil}, paint.Error.Wrap("✗ "+text.Sentence(g.trouble.Error()), width))
	}
	return lines
}

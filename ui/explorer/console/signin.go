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
	"github.com/cardwalk/cardwalk/ui/explorer/outside"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// signInPrompt offers the ways in to a callee that needs a sign-in.
type signInPrompt struct {
	callee  *callee
	why     string
	login   *signin.Login // nil until it is known, or if there is none
	trouble error
	page    string             // at which the person is to allow it
	cancel  context.CancelFunc // nil unless that is under way
}

func (s *signInPrompt) looking() bool { return s.login == nil && s.trouble == nil }
func (s *signInPrompt) waiting() bool { return s != nil && s.cancel != nil }

func (c *callee) offerSignIn(after call.Outcome) tea.Cmd {
	s := &signInPrompt{callee: c, why: after.Problem}
	c.signIn = s
	c.split.InDetail = false
	return c.inBackground(func() followUp {
		login, err := c.peer.Login(context.Background(), after.Challenge)
		return func() tea.Cmd {
			s.login, s.trouble = login, err
			return nil
		}
	})
}

// start takes the likeliest way in.
func (s *signInPrompt) start() tea.Cmd {
	switch {
	case s.waiting():
	case s.login != nil:
		return s.inBrowser()
	case !s.looking() || s.callee.peer.Keys != nil:
		s.askKeys()
	}
	return nil
}

func (s *signInPrompt) inBrowser() tea.Cmd {
	c := s.callee
	ctx, cancel := context.WithCancel(context.Background())
	s.cancel, s.trouble = cancel, nil
	pages := make(chan string, 1)
	terms, standIn := c.SignInTerms(), c.Session().Options().Visit
	terms.Visit = func(url string) {
		pages <- url
		go browser.Visit(standIn, url) //nolint:errcheck // the URL is shown
	}
	run := c.inBackground(func() followUp {
		defer close(pages)
		defer cancel()
		err := c.peer.SignIn(ctx, s.login, terms)
		return func() tea.Cmd {
			s.cancel, s.page = nil, ""
			s.trouble = err
			if err != nil {
				return nil
			}
			return c.signedIn("Signed in at " + s.login.Issuer + ".")
		}
	})
	showPage := c.inBackground(func() followUp {
		page := <-pages
		return func() tea.Cmd {
			if s.waiting() {
				s.page = page
			}
			return nil
		}
	})
	return tea.Batch(run, showPage)
}

func (s *signInPrompt) copyPage() tea.Cmd {
	page := s.page
	return outside.Copy(s.callee, "the URL", func() (string, error) { return page, nil })
}

// signedIn connects anew. A call that was turned away is not sent again until the person does.
func (c *callee) signedIn(notice string) tea.Cmd {
	c.signIn = nil
	c.Say(paint.Good, notice)
	c.Session().Probe(c.peer.Node)
	return c.connect()
}

func (s *signInPrompt) askKeys() {
	c := s.callee
	if err := c.peer.CheckKeys(); err != nil {
		c.Say(paint.Error, text.Sentence(err.Error()))
		return
	}
	keys := c.peer.Keys
	if keys == nil {
		keys = []call.Key{call.Bearer}
	}
	s.askKey(keys, nil)
}

func (s *signInPrompt) askKey(keys []call.Key, given []signin.Typed) {
	c, key := s.callee, keys[0]
	hint := strings.TrimSuffix("it goes only to "+c.peer.URL+", and is kept only in memory; "+key.About, "; ")
	c.Ask(screen.Question{Prompt: key.Name + ": ", Hint: hint, Hidden: !key.Public, Accept: func(typed string) tea.Cmd {
		if typed != "" {
			given = append(given, signin.Typed{Key: key, Text: typed})
		}
		if len(keys) > 1 {
			s.askKey(keys[1:], given)
			return nil
		}
		if given == nil {
			return nil
		}
		c.peer.Give(given)
		return c.signedIn("It is kept until cardwalk ends.")
	}})
}

func (s *signInPrompt) lines(width int) []paint.Line {
	c := s.callee
	lines := append(paint.Warning.Wrap(text.Sentence(cmp.Or(s.why, "sign in to "+c.peer.Host())), width), nil)
	choice := func(key, words string) {
		lines = append(lines, paint.Plain.Hang(paint.Accent.Line(key).Fit(7), words, width)...)
	}
	if s.waiting() {
		words := "Waiting for you to allow it at " + s.login.Issuer + ". If no browser opens, y copies this URL:"
		return slices.Concat(lines, paint.Plain.Wrap(words, width), paint.Faint.Wrap(s.page, width))
	}
	key, what := "enter", call.Bearer.About
	if c.peer.Keys != nil {
		what = "the " + c.peer.Keys[0].Name + " that its card declares"
	}
	switch {
	case s.looking():
		lines = append(lines, paint.Faint.Line("Looking for where to sign in…"))
		key = "k"
	case s.login != nil:
		choice("enter", "sign in at "+s.login.Issuer+" (opens the browser)")
		key = "k"
	}
	choice(key, "give "+what+", which is kept only in memory")
	if s.trouble != nil && !errors.Is(s.trouble, signin.ErrNoServer) {
		lines = slices.Concat(lines, []paint.Line{nil}, paint.Error.Wrap("✗ "+text.Sentence(s.trouble.Error()), width))
	}
	return lines
}

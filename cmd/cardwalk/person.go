package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/form"
	"github.com/cardwalk/cardwalk/model/schema"
	"github.com/cardwalk/cardwalk/model/text"
)

// atTerminal reports whether there is someone to put a question to.
func atTerminal(cmd *cobra.Command) bool {
	in, isFile := cmd.InOrStdin().(*os.File)
	return isFile && isTerminal(in) && isTerminal(cmd.ErrOrStderr())
}

// dialogue puts questions line by line.
type dialogue struct {
	in  *bufio.Reader
	out io.Writer
}

// personAt returns the person at the terminal, or nobody.
func personAt(cmd *cobra.Command, server *peer.Peer, offer call.Offer) peer.Person {
	if !atTerminal(cmd) {
		return peer.Person{}
	}
	d := dialogue{bufio.NewReader(cmd.InOrStdin()), cmd.ErrOrStderr()}
	return peer.Person{
		Confirm: func(ctx context.Context) bool {
			return d.agrees(ctx, offer.Name+" at "+server.Host()+" says that it is destructive. Call it?")
		},
		Ask: func(ctx context.Context, q call.Question) call.Answer { return d.fill(ctx, server.Host(), q) },
	}
}

func (d dialogue) line(ctx context.Context, prompt string) (typed string, answered bool) {
	fmt.Fprint(d.out, text.Clean(prompt), " ")
	typed, _ = unlessInterrupted(ctx, func() string {
		typed, _ := d.in.ReadString('\n')
		return typed
	})
	if typed == "" {
		fmt.Fprintln(d.out)
	}
	return strings.TrimRight(typed, "\r\n"), typed != ""
}

func (d dialogue) agrees(ctx context.Context, question string) bool {
	typed, _ := d.line(ctx, question+" [y/N]")
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(typed)))
}

// fill asks for each value that a server wants, until they fit.
func (d dialogue) fill(ctx context.Context, host string, q call.Question) call.Answer {
	fmt.Fprintln(d.out, text.Clean(host+" asks: "+q.Message))
	for d.agrees(ctx, "Answer it?") {
		var words []string
		for _, field := range schema.Parameters(doc.ParseRaw(q.Schema)) {
			typed, answered := d.value(ctx, q.Schema, field)
			if !answered {
				return call.Answer{Action: call.Cancel}
			}
			if typed != "" {
				words = append(words, field.Name+"="+typed)
			}
		}
		content, err := form.FromWords(q.Schema, words)
		if err == nil {
			return call.Answer{Action: call.Accept, Content: content}
		}
		tell(d.out, err.Error())
	}
	return call.Answer{Action: call.Decline}
}

// value asks for one field until that fits, or is rightly left out.
func (d dialogue) value(ctx context.Context, whole []byte, field schema.Field) (typed string, answered bool) {
	about := []string{field.Description, field.Type, field.Limits}
	if !field.Required {
		about = append(about, "may be left out")
	}
	about = slices.DeleteFunc(about, func(s string) bool { return s == "" })
	for {
		typed, answered = d.line(ctx, field.Name+" ("+strings.Join(about, "; ")+"):")
		if !answered || typed == "" && !field.Required {
			return typed, answered
		}
		if err := form.CheckWord(whole, field.Name, typed); err != nil {
			tell(d.out, err.Error())
		} else if typed != "" {
			return typed, true
		}
	}
}

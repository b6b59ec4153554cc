package loader_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/cardwalk/cardwalk/fetch/loader"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
)

var (
	little = model.Want{Bytes: 10, Text: true}
	much   = model.Want{Bytes: 100}
)

// held is a loader of one URL, whose requests wait until the test answers them.
type held struct {
	*loader.Loader
	requests []*source.Request
	done     func(*model.Response)
	loaded   int
}

func hold(t *testing.T) *held {
	h := &held{}
	h.Loader = loader.New(t.Context(), loader.Config{Source: h, Now: time.Now})
	h.Begin(&model.Graph{})
	return h
}

func (h *held) Get(_ context.Context, request *source.Request, done func(*model.Response)) {
	h.requests, h.done = append(h.requests, request), done
}

func (h *held) load(want model.Want) {
	h.Load(model.Ref{URL: Home}, want, func(*model.Document) { h.loaded++ })
	h.Send()
}

func (h *held) last() *source.Request { return h.requests[len(h.requests)-1] }

// answer gives the latest request a body that is longer than it wants, with an ETag.
func (h *held) answer() {
	exchange := &model.Exchange{Received: http.Header{"Etag": {`"1"`}}}
	h.done(&model.Response{URL: Home, Status: http.StatusOK, Want: h.last().Want, Cut: true, Exchange: exchange})
	h.Deliver()
	h.Send()
}

// again starts another walk, after a change to what is remembered of every URL.
func (h *held) again(change func(picks func(string) bool)) *model.Graph {
	graph := &model.Graph{}
	h.End()
	change(func(string) bool { return true })
	h.Begin(graph)
	return graph
}

func TestALateWantGetsARequestThatServesAll(t *testing.T) {
	h := hold(t)
	h.load(little)
	h.load(much)
	Equal(t, "the want of the request that was sent", h.last().Want, little)
	h.answer()
	Equal(t, "the next want", h.last().Want, little.With(much))
	h.answer()
	h.load(little)
	Equal(t, "documents", h.loaded, 3)
	Equal(t, "requests", len(h.requests), 2)
}

func TestOnlyAResponseThatWouldDoIsOfferedForConfirming(t *testing.T) {
	for want, offered := range map[model.Want]bool{little: true, much: false} {
		h := hold(t)
		h.load(little)
		h.answer()
		graph := h.again(h.Revalidate)
		h.load(want)
		Equal(t, "it is offered", h.last().Stale != nil, offered)
		h.answer()
		Equal(t, "responses that the walk shows", len(graph.Requests), 1)
	}
}

func TestAWalkTakesOverARequestWithoutItsWaiters(t *testing.T) {
	h := hold(t)
	h.load(little)
	h.again(h.Forget)
	h.load(little)
	h.answer()
	Equal(t, "documents", h.loaded, 1)
	Equal(t, "requests", len(h.requests), 1)
}

package loader_test

import (
	"context"
	"strconv"
	"testing"

	"github.com/cardwalk/cardwalk/fetch/loader"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/limits"
)

// absent answers 404 to everything, and counts that.
type absent struct{ asked int }

func (s *absent) Get(_ context.Context, request *source.Request, done func(*model.Response)) {
	s.asked++
	done(&model.Response{URL: request.URL, Status: 404})
}

func TestAWalkAsksNoMoreThanItsLimitOfURLs(t *testing.T) {
	site, graph := &absent{}, &model.Graph{}
	l := loader.New(t.Context(), loader.Config{Source: site})
	l.Begin(graph)
	refused := 0
	for i := range limits.Documents + 2 {
		url := "https://orchard.example/" + strconv.Itoa(i%(limits.Documents+1)) // the last is the first again
		l.Load(model.Ref{URL: url}, model.Want{}, func(d *model.Document) {
			if d.Failed(model.OverLimit) {
				refused++
			}
		})
	}
	l.Send()
	l.Deliver()
	if site.asked != limits.Documents || refused != 1 || graph.Limit != "250000 documents" {
		t.Errorf("%d were asked, and %d refused for the limit of %q", site.asked, refused, graph.Limit)
	}
}

package fetch

import (
	"context"
	"iter"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
)

const concurrentTargets = 128

// Check walks a target to its end. If ctx ends first, the report holds what was known by then.
func Check(ctx context.Context, t Target, o Options) *model.Report {
	return check(ctx, openAlone(ctx, t, o, siteTerms{}))
}

// Read is Check for those who will show the documents, which it therefore keeps.
func Read(ctx context.Context, t Target, o Options) *model.Report {
	return check(ctx, openAlone(ctx, t, o, siteTerms{keep: body.Bodies}))
}

// check walks a site once, and closes it.
func check(ctx context.Context, s *site) *model.Report {
	w := newWalk(s)
	w.run(ctx)
	s.close() // room for the report
	return w.report()
}

// CheckAll walks targets side by side, and yields their reports in order, without what only a search reads.
// finished is called, from any goroutine, as each walk ends.
func CheckAll(ctx context.Context, targets []Target, o Options, finished func()) iter.Seq[*model.Report] {
	o = o.WithSecrets(targets...)
	return func(yield func(*model.Report) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		client := web.New(o.Settings) // one for all, so that a host that several targets share is paced once
		defer client.Close()
		reports := make([]chan *model.Report, len(targets))
		queue := make(chan int, len(targets))
		sharers := map[string]int{}
		for i, t := range targets {
			sharers[t.Origin()]++
			reports[i] = make(chan *model.Report, 1)
			queue <- i
		}
		close(queue)
		for range min(len(targets), concurrentTargets) {
			go func() {
				for i := range queue {
					report := check(ctx, openSite(ctx, targets[i], o, client, siteTerms{keep: body.OnlyFindings}))
					if origin := targets[i].Origin(); sharers[origin] == 1 {
						client.CloseIdleTo(origin)
					}
					finished()
					reports[i] <- report
				}
			}()
		}
		for _, report := range reports {
			if !yield(<-report) {
				return
			}
		}
	}
}

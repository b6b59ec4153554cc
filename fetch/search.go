package fetch

import (
	"context"
	"slices"
	"sync"

	"github.com/cardwalk/cardwalk/fetch/record"
	"github.com/cardwalk/cardwalk/fetch/registry"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rank"
)

const (
	largestPage   = 100
	maxRegistries = 10
)

// Search asks the registry at a target, or else the site's registries, or else searches the site's own entries.
// It returns at most limit results.
func Search(ctx context.Context, t Target, query string, limit int, o Options) model.Matches {
	s := openAlone(ctx, t, o, siteTerms{})
	defer s.close()
	t, w := s.target, newWalk(s)
	w.onlyDocuments = true
	limit = min(limit, limits.SearchResults)
	search := func(refs ...model.Ref) model.Matches { return w.searchAll(ctx, refs, query, limit) }

	mayBeRegistry := t.Origin() != "" && !model.LooksLikeDocument(t.URL)
	hasPath := address.Path(t.URL) != "/"
	itself := o.typed(model.SearchEndpoint(t.URL))
	var direct model.Matches
	if mayBeRegistry && hasPath {
		direct = search(itself)
		if direct.Problems == nil || direct.Results != nil {
			return direct
		}
	}
	w.crawl.OnlyCatalogs = true // a registry need not wait for the cards
	w.run(ctx)
	report := w.report()
	switch registries := ownRegistries(report); {
	case registries != nil:
		return search(registries...)
	case len(report.Nodes) > 0:
		return rank.Search(walkDocuments(ctx, s).report(), query, limit)
	case mayBeRegistry && !hasPath && !report.Unreachable:
		direct = search(itself)
		if direct.Problems == nil || direct.Results != nil {
			return direct
		}
	}
	for _, f := range report.Findings {
		direct.Problems = append(direct.Problems, f.Message)
	}
	return direct
}

func ownRegistries(report *model.Report) (refs []model.Ref) {
	for _, n := range report.Nodes {
		own := n.Kind == doc.KindRegistry && !n.External
		if own && len(refs) < maxRegistries && !slices.Contains(refs, n.SearchRef()) {
			refs = append(refs, n.SearchRef())
		}
	}
	return refs
}

func (w *walk) searchAll(ctx context.Context, refs []model.Ref, query string, limit int) (matches model.Matches) {
	pagers := make([]registry.Pager, len(refs))
	var all sync.WaitGroup
	for i, ref := range refs {
		all.Go(func() {
			p := registry.Pager{
				Ref: ref, PageSize: min(limit, largestPage), Search: model.Search{Query: query, More: true},
			}
			for p.More && len(p.Results) < limit {
				p = w.site.nextPage(ctx, w.standIn.Endpoint(ref), p)
			}
			pagers[i] = p
		})
	}
	all.Wait()
	for _, p := range pagers {
		matches.Asked = append(matches.Asked, p.Ref.URL)
		matches.Results = append(matches.Results, p.Results...)
		matches.Cut = matches.Cut || p.More || p.Cut
		if p.Problem != "" {
			matches.Problems = append(matches.Problems, p.Ref.URL+" could not be searched: "+p.Problem+".")
		}
	}
	if len(matches.Results) > limit {
		matches.Results, matches.Cut = matches.Results[:limit], true
	}
	return matches
}

// search shows what a registry has answered so far, and gets the next page if one is wanted.
func (w *walk) search(pager *registry.Pager) {
	w.graph.Apply(model.Searched{Endpoint: pager.Ref.URL, Search: &pager.Search})
	for _, page := range pager.Pages {
		w.crawl.FromStranger(page, page.Content)
	}
	if !pager.Pending {
		return
	}
	w.pending++
	s, at := w.site, w.standIn.Endpoint(pager.Ref)
	getPage := func(ctx context.Context) registry.Pager { return s.nextPage(ctx, at, *pager) }
	s.pages.Do(pager, getPage, func(next registry.Pager) {
		w.pending--
		s.pages.Forget(pager)
		s.searched[next.Ref.URL] = &next
		w.search(&next)
	})
}

func (s *site) nextPage(ctx context.Context, at model.Ref, pager registry.Pager) registry.Pager {
	client := s.tapes.Conversation(at, record.Search)(s.web.Exchange(web.Terms{Endpoint: at})).Client()
	return pager.Next(ctx, client, at.URL, s.options.Secrets)
}

// newPager returns a search that a person has asked for.
func newPager(ref model.Ref, query string) *registry.Pager {
	const size = 20
	return &registry.Pager{Ref: ref, PageSize: size, Referrals: true, Search: model.Search{Query: query, Pending: true}}
}

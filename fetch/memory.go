package fetch

import (
	"maps"
	"strings"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/fetch/registry"
	"github.com/cardwalk/cardwalk/model"
)

// memory is what the walks of one session hand on to each other, so that a
// walk asks only for what has been forgotten. A nil memory holds nothing.
type memory struct {
	responses map[exchangeKey]*model.Response
	doubted   map[exchangeKey]*model.Response // to be asked for again, by their ETag
	answers   map[pointers.Question]pointers.Answer
	probes    map[model.ProbeRef]*model.Probe // nil for one that has yet to be made
	searches  map[string]registry.Pager
	watcher   *folder.Watcher
	// slowDiscovery spares later walks the wait for routes that did not answer the first.
	slowDiscovery bool
}

func newMemory(watcher *folder.Watcher) *memory {
	return &memory{
		responses: map[exchangeKey]*model.Response{}, doubted: map[exchangeKey]*model.Response{},
		answers: map[pointers.Question]pointers.Answer{}, probes: map[model.ProbeRef]*model.Probe{},
		searches: map[string]registry.Pager{}, watcher: watcher,
	}
}

func (m *memory) recall(key exchangeKey, want model.Want) *model.Response {
	if m == nil || m.responses[key] == nil || !m.responses[key].Satisfies(want) {
		return nil
	}
	return m.responses[key]
}

// stale returns the response that a 304 would confirm.
func (m *memory) stale(key exchangeKey, want model.Want) *model.Response {
	if m == nil || m.doubted[key] == nil || !m.doubted[key].Satisfies(want) {
		return nil
	}
	return m.doubted[key]
}

func (m *memory) keep(key exchangeKey, r *model.Response) {
	if m != nil {
		m.responses[key] = r
		delete(m.doubted, key)
	}
}

// forget drops the responses that picks picks.
func (m *memory) forget(picks func(url string) bool) {
	maps.DeleteFunc(m.responses, func(key exchangeKey, _ *model.Response) bool { return picks(key.url) })
}

// doubt is forget, but a response with an ETag can be confirmed without its body.
func (m *memory) doubt(picks func(url string) bool) {
	for key, r := range m.responses {
		if picks(key.url) && r.OK() && r.ETag != "" {
			m.doubted[key] = r
		}
	}
	m.forget(picks)
}

func (m *memory) forgetSaved() {
	changed, all := m.watcher.Changes()
	m.forget(func(url string) bool { return changed[url] || all && isFile(url) })
}

func isFile(url string) bool { return strings.HasPrefix(url, folder.Base) }

func (m *memory) answer(q pointers.Question) (answer pointers.Answer, known bool) {
	if m != nil {
		answer, known = m.answers[q]
	}
	return answer, known
}

func (m *memory) keepAnswer(q pointers.Question, answer pointers.Answer) {
	if m != nil {
		m.answers[q] = answer
	}
}

func (m *memory) probed(ref model.ProbeRef) *model.Probe {
	if m == nil {
		return nil
	}
	return m.probes[ref]
}

func (m *memory) keepProbe(ref model.ProbeRef, result *model.Probe) {
	if m != nil {
		m.probes[ref] = result
	}
}

func (m *memory) noteSlowDiscovery() {
	if m != nil {
		m.slowDiscovery = true
	}
}

func (m *memory) track(path, url string) {
	if m != nil && m.watcher != nil {
		m.watcher.Track(path, url)
	}
}

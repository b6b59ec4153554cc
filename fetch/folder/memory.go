package folder

import (
	"sync"

	"github.com/cardwalk/cardwalk/model"
)

// Searches is what has been found in a folder, other than by opening a file.
type Searches struct {
	WebRoots []string
	Strays   []model.Stray
	Moved    map[string]*string // by link
}

func (s *Searches) movedTo(link string) *string {
	if s.Moved == nil {
		s.Moved = map[string]*string{}
	}
	if s.Moved[link] == nil {
		s.Moved[link] = new(string)
	}
	return s.Moved[link]
}

// Memory notes a folder's searches for a recording, or answers them from one.
type Memory struct {
	sync.Mutex
	Searches
	Replays bool
}

func recall[T any](m *Memory, place func(*Searches) *T, search func() T) T {
	if m == nil {
		return search()
	}
	m.Lock()
	defer m.Unlock()
	if !m.Replays {
		*place(&m.Searches) = search()
	}
	return *place(&m.Searches)
}

package folder

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime lets an editor finish the several steps of one save.
const settleTime = 40 * time.Millisecond

// Watcher tells when a file that a walk read, or looked for, has changed.
// It watches folders, since editors save by renaming and builds replace whole trees.
type Watcher struct {
	// Changed receives once changes have settled. Changes then says which they were.
	Changed chan struct{}

	notify *fsnotify.Watcher
	settle *time.Timer

	mu      sync.Mutex
	urls    map[string][]string // by the path of the file that answers them
	folders map[string]bool     // that hold such a file, however deep; true once watched
	changed map[string]bool
	all     bool
}

// NewWatcher starts a watcher, which must be closed.
func NewWatcher() (*Watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{
		Changed: make(chan struct{}, 1), notify: notify,
		urls: map[string][]string{}, folders: map[string]bool{}, changed: map[string]bool{},
	}
	w.settle = time.AfterFunc(time.Hour, func() {
		select {
		case w.Changed <- struct{}{}:
		default:
		}
	})
	w.settle.Stop()
	go w.listen()
	return w, nil
}

func (w *Watcher) listen() {
	for {
		select {
		case event, open := <-w.notify.Events:
			if !open {
				return
			}
			if event.Op != fsnotify.Chmod {
				w.note(filepath.Clean(event.Name), false)
			}
		case _, open := <-w.notify.Errors:
			if !open {
				return
			}
			w.note("", true)
		}
	}
}

func (w *Watcher) note(path string, eventsLost bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, isFolder := w.folders[path]
	for _, url := range w.urls[path] {
		w.changed[url] = true
	}
	w.all = w.all || isFolder || eventsLost
	if isFolder || eventsLost || w.urls[path] != nil {
		w.settle.Reset(settleTime)
	}
}

// Changes returns the URLs whose files have changed since it was last called, or that any may have.
func (w *Watcher) Changes() (urls map[string]bool, all bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	urls, all = w.changed, w.all
	w.changed, w.all = map[string]bool{}, false
	if all {
		for folder := range w.folders {
			w.folders[folder] = false // it may have been replaced
		}
	}
	return urls, all
}

// Track watches the file that answers a URL; it need not exist.
// Call it before reading the file, so that no change is missed.
func (w *Watcher) Track(path, url string) {
	path, err := filepath.Abs(path)
	if err != nil {
		return
	}
	w.track(path, url)
	if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			w.track(target, url)
		}
	}
}

func (w *Watcher) track(path, url string) {
	var unwatched []string
	w.mu.Lock()
	if !slices.Contains(w.urls[path], url) {
		w.urls[path] = append(w.urls[path], url)
	}
	for folder := filepath.Dir(path); !w.folders[folder]; folder = filepath.Dir(folder) {
		w.folders[folder] = true
		unwatched = append(unwatched, folder)
	}
	w.mu.Unlock()
	for _, folder := range slices.Backward(unwatched) {
		_ = w.notify.Add(folder) // one that does not exist yet is noticed in its parent
	}
}

// Close stops the watcher.
func (w *Watcher) Close() {
	_ = w.notify.Close()
	w.settle.Stop()
}

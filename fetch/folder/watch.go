package folder

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime lets an editor finish the several steps of one save.
const settleTime = 40 * time.Millisecond

// Watcher tells when a file that a walk read, or looked for, has changed.
// It watches folders, since editors save by renaming and builds replace whole trees.
type Watcher struct {
	Changed chan struct{}

	notify   *fsnotify.Watcher
	settle   *time.Timer
	mu       sync.Mutex
	relevant map[string]bool // the files, and every folder above them
	watched  map[string]bool
}

// NewWatcher starts a watcher, which must be closed.
func NewWatcher() (*Watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{Changed: make(chan struct{}, 1), notify: notify, relevant: map[string]bool{}, watched: map[string]bool{}}
	w.settle = time.AfterFunc(time.Hour, func() {
		w.mu.Lock()
		clear(w.watched) // a folder may have been replaced, so the next walk watches each anew
		w.mu.Unlock()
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
			w.mu.Lock()
			if event.Op != fsnotify.Chmod && w.relevant[filepath.Clean(event.Name)] {
				w.settle.Reset(settleTime)
			}
			w.mu.Unlock()
		case _, open := <-w.notify.Errors:
			if !open {
				return
			}
			w.settle.Reset(settleTime) // events were lost
		}
	}
}

// Track watches a file, which need not exist. Call it before reading the file, so that no change is missed.
func (w *Watcher) Track(path string) {
	path, err := filepath.Abs(path)
	if err != nil {
		return
	}
	w.track(path)
	if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			w.track(target)
		}
	}
}

func (w *Watcher) track(path string) {
	var folders []string
	w.mu.Lock()
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		w.relevant[path] = true
		if parent := filepath.Dir(path); !w.watched[parent] {
			w.watched[parent], folders = true, append(folders, parent)
		}
	}
	w.mu.Unlock()
	for _, folder := range folders {
		_ = w.notify.Add(folder) // one that does not exist yet is noticed in its parent
	}
}

// Close stops the watcher.
func (w *Watcher) Close() {
	_ = w.notify.Close()
	w.settle.Stop()
}

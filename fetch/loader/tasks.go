package loader

import (
	"context"
	"maps"
)

// Tasks does slow work other than a fetch once for each key, and like a fetch it outlives the walk that asked.
type Tasks[K comparable, V any] struct {
	loader        *Loader
	tasks         map[K]*task[V]
	queue         []func()
	running, most int
}

type task[V any] struct {
	result  V
	done    bool
	walk    int32 // that the waiters belong to
	waiters []func(V)
}

// NewTasks returns tasks of which most run at once, or any number if that is 0.
func NewTasks[K comparable, V any](l *Loader, most int) *Tasks[K, V] {
	return &Tasks[K, V]{loader: l, tasks: map[K]*task[V]{}, most: most}
}

// Do calls then with the result for a key. Unless that is known or under way, work makes it on another goroutine.
func (ts *Tasks[K, V]) Do(key K, work func(context.Context) V, then func(V)) {
	t := ts.tasks[key]
	if t == nil {
		t = &task[V]{}
		ts.tasks[key] = t
		ts.queue = append(ts.queue, func() {
			result := work(ts.loader.ctx)
			ts.loader.post(func() {
				ts.running--
				ts.start()
				ts.settle(t, result)
			})
		})
		ts.start()
	}
	if t.done {
		then(t.result)
		return
	}
	if t.walk != ts.loader.walk {
		t.walk, t.waiters = ts.loader.walk, nil
	}
	t.waiters = append(t.waiters, then)
}

func (ts *Tasks[K, V]) start() {
	for len(ts.queue) > 0 && (ts.most == 0 || ts.running < ts.most) {
		ts.running++
		go ts.queue[0]()
		ts.queue = ts.queue[1:]
	}
}

func (ts *Tasks[K, V]) settle(t *task[V], result V) {
	waiters := t.waiters
	t.result, t.done, t.waiters = result, true, nil
	if t.walk == ts.loader.walk {
		for _, then := range waiters {
			then(result)
		}
	}
}

// Presume gives work that is under way a result, which holds until the real one comes.
func (ts *Tasks[K, V]) Presume(key K, result V) {
	if t := ts.tasks[key]; t != nil && !t.done {
		ts.settle(t, result)
	}
}

// Forget drops a key's result. Work that is under way goes on, and counts as fresh.
func (ts *Tasks[K, V]) Forget(key K) {
	if t := ts.tasks[key]; t != nil && t.done {
		delete(ts.tasks, key)
	}
}

// ForgetAll is Forget for every key.
func (ts *Tasks[K, V]) ForgetAll() {
	maps.DeleteFunc(ts.tasks, func(_ K, t *task[V]) bool { return t.done })
}

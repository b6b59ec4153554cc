package pace

const (
	firstStreams, maxStreams         = 100, 250 // on HTTP/2
	firstConnections, maxConnections = 6, 64    // on HTTP/1.1

	// headroom is how many urgent requests may start beside a window that is as wide as it gets.
	headroom = 16
)

// window is how many requests a host gets at once. The zero window has room for one, until the protocol is known.
type window struct{ size, ceiling int }

func newWindow(multiplexed bool) window {
	if multiplexed {
		return window{firstStreams, maxStreams}
	}
	return window{firstConnections, maxConnections}
}

func (w *window) resize(size int) { w.size = max(1, min(size, w.ceiling)) }

func (w *window) admits(active int, urgent bool) bool {
	if urgent && w.size == w.ceiling && w.size > 1 {
		return active < w.size+headroom
	}
	return active < max(1, w.size)
}

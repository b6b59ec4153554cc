package loader

// These are called between walks.

// Forget drops the responses of the URLs that picks picks. Requests in flight go on, and count as fresh.
func (l *Loader) Forget(picks func(url string) bool) {
	l.Deliver()
	for key, f := range l.fetches {
		if f.flight == nil && picks(key.URL) {
			delete(l.fetches, key)
		}
	}
}

// Outdate is Forget for what is known to have changed, so that a request in flight is of no use either.
func (l *Loader) Outdate(picks func(url string) bool) {
	for key := range l.fetches {
		if picks(key.URL) {
			delete(l.fetches, key)
		}
	}
}

// Revalidate is Forget, but a response with an ETag can be confirmed without its body,
// and one that asks for a wait stays until that is over.
func (l *Loader) Revalidate(picks func(url string) bool) {
	l.Deliver()
	for key, f := range l.fetches {
		r := f.response
		switch {
		case f.flight != nil || f.stale || !picks(key.URL):
		case r.Exchange != nil && l.Now().Before(r.Exchange.NotBefore):
		case r.OK() && r.Exchange.ETag() != "":
			f.stale = true
		default:
			delete(l.fetches, key)
		}
	}
}

// Release lets go of all that is remembered, when no walk is to follow.
func (l *Loader) Release() { clear(l.fetches) }

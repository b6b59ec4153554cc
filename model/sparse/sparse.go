// Package sparse keeps the fields that few values use out of those that a walk holds by the hundred thousand.
package sparse

// Part is a T that takes one word until it is first changed. Copies of a changed Part share their T.
type Part[T any] struct{ value *T }

// Get returns the value, which is the zero T until it has been edited.
func (p Part[T]) Get() (value T) {
	if p.value != nil {
		return *p.value
	}
	return value
}

// Edit returns the value to be changed.
func (p *Part[T]) Edit() *T {
	if p.value == nil {
		p.value = new(T)
	}
	return p.value
}

// Set replaces the value, and leaves that of any copy as it is.
func (p *Part[T]) Set(value T) { p.value = &value }

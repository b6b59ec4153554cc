package form

func (f *Field) Parent() *Field { return f.parent }

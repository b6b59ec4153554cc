package sparse

import "testing"

func TestSetLeavesACopyAsItIs(t *testing.T) {
	var original Part[int]
	unedited := original
	*original.Edit() = 1
	copied := original
	copied.Set(2)
	if got := [...]int{unedited.Get(), original.Get(), copied.Get()}; got != [...]int{0, 1, 2} {
		t.Errorf("the values are %v", got)
	}
}

package web

import (
	"runtime/debug"
	"sync"
)

// Version is the program's version, from its build information.
var Version = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
})

// UserAgent says who is asking.
var UserAgent = sync.OnceValue(func() string { return "cardwalk/" + Version() + " (AI catalog explorer)" })

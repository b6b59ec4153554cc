package author

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed schemas
var schemas embed.FS

// Dialects returns the names that Schema knows.
func Dialects() (names []string) {
	files, _ := schemas.ReadDir("schemas") // it is part of the program
	for _, f := range files {
		names = append(names, strings.TrimSuffix(f.Name(), ".json"))
	}
	return names
}

// Schema returns a JSON Schema of a dialect, as cardwalk reads it.
func Schema(dialect string) ([]byte, error) {
	schema, err := schemas.ReadFile("schemas/" + dialect + ".json")
	if err != nil {
		return nil, fmt.Errorf("there is no dialect %q; choose from %s", dialect, strings.Join(Dialects(), ", "))
	}
	return schema, nil
}

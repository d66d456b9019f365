package export

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/engine/sheet"
	"hiregate/store"
)

const mostColumns = 100

var contentTypes = map[string]string{
	"csv":  "text/csv; charset=utf-8",
	"xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

// request is an export that has been asked for.
type request struct {
	name, format string
	list
	query store.Query
	zone  *time.Location
}

// list is what a name in the URL stands for.
type list struct {
	t       *authz.Type
	columns []Column
}

func (s *Service) parse(r *http.Request) (*request, error) {
	req := &request{zone: time.UTC}
	req.name, req.format, _ = strings.Cut(r.PathValue("file"), ".")
	if req.list = s.lists[req.name]; req.t == nil || contentTypes[req.format] == "" {
		return nil, fault.New(fault.NotFound, "there is no such export; ask for LIST.csv or LIST.xlsx, where LIST is one of %s",
			strings.Join(slices.Sorted(maps.Keys(s.lists)), ", "))
	}
	// A parameter that was dropped or misspelt would give more rows than were asked for.
	parameters, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, fault.New(fault.BadUserInput, "the URL's parameters must be percent-encoded")
	}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		switch value := parameters.Get(name); {
		case len(parameters[name]) > 1:
			err = fault.Input(name, "is given twice")
		case name == "filter":
			req.query.Filter, err = parseInput(name, value)
		case name == "orderBy":
			req.query.OrderBy, err = parseInput(name, value)
		case name == "timeZone":
			req.zone, err = sheet.Zone(name, value)
		case name == "columns" && s.layoutsOnly:
			err = fault.New(fault.Forbidden, "columns cannot be chosen while the safelist is enforced")
		case name == "columns":
			req.columns, err = parseColumns(value)
		default:
			err = fault.New(fault.BadUserInput, "%.60q is no parameter of an export; those are filter, orderBy, columns and timeZone", name)
		}
		if err != nil {
			return nil, err
		}
	}
	return req, nil
}

// parseInput reads an input object as it would stand among a query's variables.
func parseInput(name, text string) (*store.Input, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var object map[string]any
	if decoder.Decode(&object) != nil || !errors.Is(decoder.Decode(new(any)), io.EOF) {
		return nil, fault.Input(name, "must be a JSON object, as in the variables of the list's query")
	}
	if object == nil {
		return nil, nil
	}
	input := new(store.Input)
	if err := input.UnmarshalGQL(object); err != nil {
		refusal := fault.From(err)
		return nil, &fault.Error{Code: refusal.Code, Field: name + "." + refusal.Field, Message: name + "." + refusal.Message}
	}
	return input, nil
}

func parseColumns(text string) (columns []Column, err error) {
	paths := strings.Split(text, ",")
	if len(paths) > mostColumns {
		return nil, fault.Input("columns", "must name at most %d", mostColumns)
	}
	for _, path := range paths {
		path = strings.TrimSpace(path)
		columns = append(columns, Column{inWords(path), path})
	}
	return columns, nil
}

package codegen

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/api"
	gqlcodegen "github.com/99designs/gqlgen/codegen"
	"github.com/99designs/gqlgen/codegen/config"
)

// defaultConfig stands in for a gqlgen.yml.
const defaultConfig = `
schema: [graph/*.graphqls]
exec: { layout: follow-schema, dir: graph/generated, package: generated }
model: { filename: graph/generated/models.go, package: generated }
`

// bindings are the Go types of what every schema has.
var bindings = map[string]string{
	"ID": "gateway/scalar.ID", "String": "gateway/scalar.Text", "DateTime": "gateway/scalar.DateTime",
	"Date": "store.Date", "Decimal": "store.Decimal", "Node": "store.Record", "PageInfo": "store.PageInfo",
	"Access": "store.Access", "Move": "store.Move", "Role": "authz.Role",
	"ChangeConnection": "store.ChangePage", "Change": "store.RowChange",
	"Explanation": "authz.Explanation", "HeldRole": "authz.HeldRole", "OperationExplanation": "authz.OperationExplanation",
	"LayerVerdict": "authz.LayerVerdict", "RuleExplanation": "authz.RuleExplanation", "RuleOutcome": "authz.RuleOutcome",
	"ParentExplanation": "authz.ParentExplanation", "MaskExplanation": "authz.MaskExplanation", "ExplainedOperation": "authz.Operation",
	"AccessHolders": "store.Holders", "AccessHolder": "store.Holder", "AccessAudience": "store.Audience", "GrantingRule": "authz.GrantingRule",
	"ErasureSummary": "store.ErasureSummary", "ErasedRows": "store.ErasedRows", "DataLink": "gateway/resolve.DataLink",
}

func generateExecutor(s *schema) error {
	text, err := os.ReadFile("gqlgen.yml")
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte(defaultConfig), nil
	}
	if err != nil {
		return err
	}
	cfg, err := config.ReadConfig(strings.NewReader(string(text)))
	if err != nil {
		return fmt.Errorf("gqlgen.yml: %w", err)
	}
	cfg.OmitComplexity, cfg.OmitGetters, cfg.OmitRootModels, cfg.OmitResolverFields = true, true, true, true
	cfg.OmitGQLGenVersionInFileNotice, cfg.SkipModTidy, cfg.SkipValidation = true, true, true
	cfg.AutoBind = append([]string{s.ModelPath}, cfg.AutoBind...)
	bind(cfg, s)
	// gqlgen would leave the code of a schema file that is gone.
	stale, _ := filepath.Glob(filepath.Join(cfg.Exec.DirName, "*.generated.go")) // Only a malformed pattern fails.
	for _, file := range stale {
		if err := os.Remove(file); err != nil {
			return err
		}
	}
	// gqlgen logs each resolver that it asks for; the compiler names any that is missing.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	if err := api.Generate(cfg, api.AddPlugin(adjust{s})); err != nil {
		return err
	}
	return streamline(cfg.Exec.DirName)
}

func bind(cfg *config.Config, s *schema) {
	// The directives are compiled, so gqlgen has nothing to run for them.
	for _, name := range s.Directives {
		cfg.Directives[name] = config.DirectiveConfig{SkipRuntime: true}
	}
	if cfg.Models == nil {
		cfg.Models = config.TypeMap{}
	}
	for name, goType := range bindings {
		cfg.Models.Add(name, "hiregate/"+goType)
	}
	if s.Policy.HasFiles() {
		cfg.Models.Add("File", "hiregate/store.File")
	}
	field := func(object, name string, how config.TypeMapField) {
		entry := cfg.Models[object]
		if entry.Fields == nil {
			entry.Fields = map[string]config.TypeMapField{}
		}
		entry.Fields[name] = how
		cfg.Models[object] = entry
	}
	field("Change", "kind", config.TypeMapField{Resolver: true})
	tenant := s.Policy.TenantName()
	field("Explanation", tenant+"Id", config.TypeMapField{FieldName: "TenantID"})
	field("HeldRole", tenant+"Id", config.TypeMapField{FieldName: "TenantID"})
	field("HeldRole", tenant+"Name", config.TypeMapField{FieldName: "TenantName"})
	for _, name := range []string{"user", "emailVerified", "pendingEmail"} {
		field("Viewer", name, config.TypeMapField{Resolver: true})
	}
	for _, r := range s.Attributes {
		field("Viewer", r.Attribute, config.TypeMapField{Resolver: true})
	}
	for _, t := range s.Types {
		for _, input := range []string{"%sFilter", "%sOrder", "Create%sInput", "Nested%sInput", "Update%sInput"} {
			cfg.Models.Add(fmt.Sprintf(input, t.Name), "hiregate/store.Input")
		}
		cfg.Models.Add(t.Name+"OrderField", "github.com/99designs/gqlgen/graphql.String")
		if t.Watch != nil && !t.CreatesOnly() {
			field(t.Name+"Event", "node", config.TypeMapField{Resolver: true})
		}
	}
}

// adjust changes two of gqlgen's choices before it writes the executor.
type adjust struct{ *schema }

func (adjust) Name() string { return "adjust" }

func (p adjust) GenerateCode(data *gqlcodegen.Data) error {
	// An input that unmarshals itself needs no resolver for each field that its struct lacks.
	data.Inputs = slices.DeleteFunc(data.Inputs, (*gqlcodegen.Object).HasUnmarshal)
	// Looking ahead has loaded a stored type's fields by the time they resolve, so a goroutine for each would only cost.
	for _, object := range data.Objects {
		if p.Policy.Type(object.Name) != nil || object.Name == "Change" {
			object.DisableConcurrency = true
		}
	}
	return nil
}

# One step of a game's build, on any console. It needs GNU make 4.2.
#
#     a.o: a.c FORCE
#     	$(call kiln_step,CC,$(COMPILER) $(FLAGS) -c $< -o $@)
#
# The command runs if a prerequisite is newer, or if it is not the command that made the target,
# which is kept in a hidden file beside it. So another flag compiles again, and a deleted source
# links again. The command must hold no comma but in a variable. V=1 shows it.
#
# KILN_RELEASE is kept with it, since an upgrade's files can be older than what the last one built.

.DELETE_ON_ERROR:
.PHONY: FORCE

kiln_space := $() $()
kiln_escaped = $(subst $(kiln_space),\ ,$1)
kiln_quoted = '$(subst ','\'',$1)'
kiln_same = $(and $(findstring $1,$2),$(findstring $2,$1))

# The prerequisites, for a command to name.
kiln_inputs = $(filter-out FORCE,$^)

kiln_record = $(@D)/.$(@F).command
kiln_signature = $(strip $(KILN_RELEASE) $1)
kiln_is_current = $(if $(filter-out FORCE,$?),, \
	$(call kiln_same,$(call kiln_signature,$1),$(strip $(file <$(kiln_record)))))

define kiln_run_step
@mkdir -p $(@D); rm -f $(kiln_record)$(if $(V),,; printf '  %-6s %s\n' '$1' '$(@F)')
$(if $(V),,@)$2
@printf '%s' $(call kiln_quoted,$(call kiln_signature,$2)) > $(kiln_record)
endef

kiln_step = $(if $(strip $(call kiln_is_current,$2)),@:,$(kiln_run_step))

# $(call kiln_need,PROGRAM,ADVICE), at the start of a command: stops make if there is none.
kiln_need = $(if $(kiln_found_$(notdir $1)),,$(if $(shell command -v $1), \
	$(eval kiln_found_$(notdir $1) := yes),$(error $1 is missing: $2)))

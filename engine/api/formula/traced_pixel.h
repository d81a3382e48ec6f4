// The kind of formula that graphics.setLighting takes.
#pragma once

#include "api/formula/traced.h"

extern const FormulaKind lighting_kind;

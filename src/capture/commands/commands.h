/* The door of this folder: what recorded commands mean for attachments, layouts, labels and bound state. */
#pragma once
#include "capture/commands/addresses.h"
#include "capture/commands/bound_state.h"
#include "capture/commands/descriptor_writes.h"
#include "capture/commands/labels.h"
#include "capture/commands/layouts.h"
#include "capture/commands/ownership.h"

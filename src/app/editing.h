#pragma once

#include "app/workspace.h"
#include "model/edit.h"

// Both read the file afresh, so the workspace may be an older reading of it, which an edit does not update. Any thread
// or process may call them. They throw Error(storage) if the file cannot be read or written.
namespace millrace::app {

WrittenDefinitions read_written_definitions(Workspace& workspace);

EditResult edit_definitions(Workspace& workspace, const Edit& edit);

}  // namespace millrace::app

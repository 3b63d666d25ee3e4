#include "app/editing.h"

namespace millrace::app {

WrittenDefinitions read_written_definitions(Workspace& /*workspace*/) {
  throw Error(ErrorKind::storage, "this build cannot edit millrace.yaml");
}

EditResult edit_definitions(Workspace& /*workspace*/, const Edit& /*edit*/) {
  throw Error(ErrorKind::storage, "this build cannot edit millrace.yaml");
}

}  // namespace millrace::app

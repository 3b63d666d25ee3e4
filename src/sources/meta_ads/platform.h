#pragma once

#include "model/platform.h"

namespace millrace::meta_ads {

// Facebook and Instagram advertising, through Meta's Marketing API.
const Platform& platform();

}  // namespace millrace::meta_ads

#pragma once

#include <jarnevon/backend/config.hpp>

#if JARNEVON_GPU
#include <jarnevon/backend/gpu/device.hpp>
#include <jarnevon/backend/gpu/launch.hpp>
#include <jarnevon/backend/gpu/memory.hpp>
#else
#include <jarnevon/backend/host/device.hpp>
#include <jarnevon/backend/host/launch.hpp>
#include <jarnevon/backend/host/memory.hpp>
#endif
